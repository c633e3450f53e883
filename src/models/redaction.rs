//! Keeps an asker's words out of the log when a server's error repeats them.

use serde_json::Value;

/// A shorter run is often shared by chance.
const QUOTATION_CHARS: usize = 12;

/// The error up to where it begins to repeat the request. The rest goes, as a quotation may be escaped or cut.
pub(super) fn without_quotation(error: &str, request: &Value) -> String {
    let messages = request["messages"].as_array().into_iter().flatten();
    let asked = messages
        .filter(|message| message["role"] != "system")
        .flat_map(|message| [&message["content"], &message["content"][0]["text"]]);
    let inputs = request["input"].as_array().into_iter().flatten().chain([&request["query"]]);
    let texts: Vec<&str> =
        asked.chain(inputs).filter_map(Value::as_str).filter(|text| !text.is_empty()).collect();
    let begins_quotation = |rest: &str| {
        let run =
            rest.char_indices().nth(QUOTATION_CHARS - 1).map(|(at, last)| &rest[..at + last.len_utf8()]);
        rest.starts_with("\\u")
            || rest.starts_with("\\x")
            || texts.iter().any(|text| rest.starts_with(text) || run.is_some_and(|run| text.contains(run)))
    };
    match error.char_indices().find(|(at, _)| begins_quotation(&error[*at..])) {
        Some((at, _)) => format!("{}[the rest repeats the request]", &error[..at]),
        None => error.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_quotation_goes_whether_it_is_whole_cut_or_escaped() {
        let question = "Is my landlord\na crook?";
        for (request, quoted) in [
            (json!({"input": ["first", question]}), "Is my landlord\\na crook?"),
            (json!({"query": question}), "my landlord\na cr…"),
            (json!({"messages": [{"role": "user", "content": question}]}), question),
            (json!({"input": ["evicted?"]}), "evicted?"),
            (json!({"input": ["大家は詐欺師?"]}), "\\u5927\\u5bb6"),
        ] {
            let logged = without_quotation(&format!("too long: '{quoted}'"), &request);
            assert_eq!(logged, "too long: '[the rest repeats the request]");
            assert_eq!(without_quotation("the key is wrong", &request), "the key is wrong");
        }
    }
}
