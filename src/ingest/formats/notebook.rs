//! Jupyter notebooks, as the Markdown that their sites make of them.

use anyhow::Context;
use serde_json::Value;

use super::markdown::fenced;

/// A longer output is a log or a dump of data.
const LONGEST_OUTPUT_BYTES: usize = 1000;

pub(super) fn to_markdown(text: &str) -> anyhow::Result<String> {
    let notebook: Value = serde_json::from_str(text).context("it is damaged, or no notebook")?;
    let cells = notebook["cells"]
        .as_array()
        .context("it is no notebook of format 4; open it in Jupyter and save it again")?;
    let metadata = &notebook["metadata"];
    let language = metadata["language_info"]["name"].as_str().or(metadata["kernelspec"]["language"].as_str());
    let mut blocks = Vec::new();
    for cell in cells {
        let source = joined(&cell["source"]);
        let tags = cell["metadata"]["tags"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let mut marks: Vec<String> = tags.map(|tag| tag.replace('_', "-")).collect();
        // Quarto and nbdev write theirs into the cell.
        marks.extend(
            source
                .lines()
                .map_while(|line| line.strip_prefix("#|"))
                .map(|option| option.replace(' ', "").to_lowercase()),
        );
        let is_marked = |names: &[&str]| marks.iter().any(|mark| names.contains(&mark.as_str()));
        if is_marked(&["remove-cell", "include:false", "hide"]) || cell["metadata"]["nbsphinx"] == "hidden" {
            continue;
        }
        match cell["cell_type"].as_str() {
            Some("markdown") => blocks.push(source),
            Some("raw") if blocks.is_empty() && source.starts_with("---") => blocks.push(source),
            Some("code") => {
                if !is_marked(&["remove-input", "echo:false"]) {
                    let code: Vec<_> = source.lines().skip_while(|line| line.starts_with("#|")).collect();
                    blocks.push(fenced(language.unwrap_or_default(), &code.join("\n")));
                }
                let outputs =
                    cell["outputs"].as_array().filter(|_| !is_marked(&["remove-output", "output:false"]));
                blocks.extend(
                    outputs.into_iter().flatten().filter_map(printed).map(|text| fenced("text", &text)),
                );
            }
            _ => {}
        }
    }
    Ok(blocks.join("\n\n").replace("\r\n", "\n"))
}

/// What a cell printed, unless that only stands for a picture or an object.
fn printed(output: &Value) -> Option<String> {
    let text =
        joined(if output["name"] == "stdout" { &output["text"] } else { &output["data"]["text/plain"] });
    Some(text).filter(|text| {
        text.len() <= LONGEST_OUTPUT_BYTES
            && !text.starts_with('<')
            && !text.starts_with("[<")
            && !text.contains('\x1b')
    })
}

/// A text is stored whole or as a list of lines.
fn joined(text: &Value) -> String {
    text.as_str().into_iter().chain(text.as_array().into_iter().flatten().filter_map(Value::as_str)).collect()
}
