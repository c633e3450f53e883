//! The operator's folder of Fluent files.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::Language;
use crate::document::encoding;

/// The text of each `LANGUAGE/NAME.ftl` in it.
pub(super) fn fluent_files(folder: &Path) -> anyhow::Result<Vec<(Language, PathBuf, String)>> {
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .hidden(true)
        .follow_links(true)
        .sort_by_file_name(Ord::cmp)
        .build()
    {
        let file = entry
            .with_context(|| format!("{} can't be read; check `locales`", folder.display()))?
            .into_path();
        if file.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("ftl")) {
            continue;
        }
        let code = file.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let language = Language::from_tag(&code).with_context(|| {
            format!(
                "{} must be in a folder that is named by its language's code, such as it or pt-BR",
                file.display()
            )
        })?;
        let text = std::fs::read(&file).map_err(Into::into).and_then(|bytes| encoding::decode(&bytes));
        let text = text.with_context(|| format!("{} can't be read", file.display()))?;
        files.push((language, file, text));
    }
    ensure!(!files.is_empty(), "{} holds no .ftl file; check `locales`", folder.display());
    Ok(files)
}
