//! A real PostgreSQL server of one test's own, on loopback. `initdb` and `pg_ctl` must be on the `PATH`.

use std::net::TcpListener;
use std::process::Command;

use tempfile::TempDir;

use super::project::unprivileged;

/// What the server wants of every client, and no output may show.
pub const PASSWORD: &str = "database-secret";

/// Stopped and deleted when it is dropped.
pub struct Postgres {
    folder: TempDir,
    port: u16,
}

impl Postgres {
    /// With an empty database.
    pub fn start() -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let server = Self { folder: TempDir::new().unwrap(), port };
        std::fs::write(server.folder.path().join("password"), PASSWORD).unwrap();
        assert!(
            Command::new("chmod").args(["-R", "a+rwX"]).arg(server.folder.path()).status().unwrap().success()
        );
        server.run(
            "initdb",
            &["-D", "data", "-U", "footnote", "--pwfile=password", "-A", "scram-sha-256", "-N"],
        );
        server.resume();
        server
    }

    /// For `FOOTNOTE_DATABASE_URL`.
    pub fn url(&self) -> String {
        format!("postgres://footnote:{PASSWORD}@127.0.0.1:{}/postgres", self.port)
    }

    /// As if it had crashed.
    pub fn stop(&self) {
        self.run("pg_ctl", &["-D", "data", "-m", "immediate", "stop"]);
    }

    /// Starts it again, with what it had.
    pub fn resume(&self) {
        let options = format!("-p {} -c listen_addresses=127.0.0.1 -c unix_socket_directories=", self.port);
        self.run("pg_ctl", &["-D", "data", "-l", "log", "-o", &options, "start"]);
    }

    /// Sends a signal to all its processes. After `STOP` it takes connections and answers nothing, until `CONT`.
    pub fn signal(&self, name: &str) {
        let script =
            format!("first=$(head -1 data/postmaster.pid); kill -s {name} $first; pkill -{name} -P $first");
        self.run("sh", &["-c", &script]);
    }

    /// Runs one statement behind Footnote's back.
    pub fn execute(&self, statement: &str) {
        self.run("psql", &[&self.url(), "-c", statement]);
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        // It refuses to run as root.
        let mut command = unprivileged(Command::new(program));
        command.args(arguments).current_dir(self.folder.path());
        command
    }

    fn run(&self, program: &str, arguments: &[&str]) {
        let output =
            self.command(program, arguments).output().unwrap_or_else(|error| panic!("{program}: {error}"));
        assert!(output.status.success(), "{program}: {output:?}");
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.command("pg_ctl", &["-D", "data", "-m", "immediate", "-t", "5", "stop"]).output().ok();
    }
}
