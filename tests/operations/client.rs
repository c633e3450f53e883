//! A client of the HTTP API.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::*;

#[derive(Clone)]
pub struct Api {
    pub address: String,
    headers: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub text: String,
}

impl Api {
    /// Waits until the process has said where it listens.
    pub fn of(process: &Bot) -> Self {
        let address = eventually("the API's address", || {
            Some(process.stdout().split_once("The API is at http://")?.1.split_once('\n')?.0.to_owned())
        });
        let headers = vec![("host", address.clone()), ("content-type", "application/json".to_owned())];
        Self { address: address.replace("0.0.0.0", "127.0.0.1"), headers }
    }

    pub fn ready(self) -> Self {
        eventually("readiness", || (self.get("/readyz").status == 200).then_some(()));
        self
    }

    pub fn with(&self, name: &'static str, value: &str) -> Self {
        let others = self.headers.iter().filter(|(other, _)| *other != name).cloned();
        Self { headers: others.chain([(name, value.to_owned())]).collect(), address: self.address.clone() }
    }

    pub fn authorised(&self) -> Self {
        self.with("authorization", &format!("Bearer {API_TOKEN}"))
    }

    pub fn get(&self, path: &str) -> Response {
        self.send("GET", path, "")
    }

    pub fn post(&self, path: &str, body: Value) -> Response {
        self.send("POST", path, &body.to_string())
    }

    pub fn ask(&self, question: &str) -> Response {
        self.post("/v1/ask", json!({ "question": question }))
    }

    /// The value of the one sample that begins so.
    #[track_caller]
    pub fn metric(&self, sample: &str) -> f64 {
        let text = self.get("/metrics").text;
        let line = text.lines().find(|line| line.starts_with(&format!("footnote_{sample}")));
        line.unwrap_or_else(|| panic!("no {sample} in:\n{text}")).rsplit(' ').next().unwrap().parse().unwrap()
    }

    pub fn send(&self, method: &str, path: &str, body: &str) -> Response {
        let headers: String =
            self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let request =
            format!("{method} {path} HTTP/1.0\r\n{headers}content-length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = Vec::new();
        // A server that refuses a body unread resets the connection after its reply.
        stream.read_to_end(&mut reply).ok();
        let reply = String::from_utf8(reply).unwrap();
        let (head, text) = reply.split_once("\r\n\r\n").expect("a whole reply");
        Response { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), text: text.to_owned() }
    }
}

impl Response {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap()
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        self.json()
    }

    #[track_caller]
    pub fn refused(&self, status: u16, code: &str, phrase: &str) {
        assert_eq!(
            (self.status, self.json()["error"]["code"].as_str()),
            (status, Some(code)),
            "{}",
            self.text
        );
        assert_contains(&self.text, phrase);
    }
}
