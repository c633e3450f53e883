//! Hugo's shortcodes: its own, and those that its themes for docs have in common.

use regex::Captures;

use super::syntax::Kind;
use super::{Element, Expander, Piece, flush_left, unindented};
use crate::ingest::formats::markdown::code::fenced;

impl Expander<'_> {
    /// `siblings` counts the elements before this one in `parent`.
    pub(super) fn shortcode(
        &mut self,
        element: &Element,
        parent: Option<&Element>,
        siblings: usize,
    ) -> anyhow::Result<Piece> {
        let Element { tag, props, inside } = element;
        Ok(match (tag.name.trim_start_matches('_').to_lowercase().as_str(), inside) {
            ("param", None) => {
                let name = props.first_or(&[]).unwrap_or_default();
                let value =
                    self.variable(&format!("page.{name}")).or(self.variable(&format!("page.params.{name}")));
                Piece::Inline(
                    value.or(self.variable(&format!("site.params.{name}"))).unwrap_or_default().to_owned(),
                )
            }
            ("ref" | "relref", None) => {
                let target = props.first_or(&["path"]).unwrap_or_default();
                let (path, anchor) = target.split_at(target.find('#').unwrap_or(target.len()));
                let ending = if path.is_empty() || path.ends_with(".md") { "" } else { ".md" };
                Piece::Inline(format!("{}{ending}{anchor}", path.trim_end_matches('/')).replace(' ', "%20"))
            }
            ("readfile" | "include", None) => {
                let name = props.first_or(&["file", "path"]).unwrap_or_default();
                let page = format!("{name}.md");
                let target = if self.origin.includes.has(&page, self.file()) { &page } else { name };
                let is_code = props.is_set("code") || !regex!(r"\.(?:md|html|txt)$").is_match(target);
                let language =
                    props.get(&["lang", "language"]).or(target.rsplit('.').next()).filter(|_| is_code);
                Piece::Block(None, self.include(target, language)?)
            }
            ("tab" | "card", Some(_)) => {
                // Hextra lists the labels on the parent, and Docsy's tabs hold bare code unless told otherwise.
                let listed = parent.and_then(|parent| parent.props.get(&["items"])?.split(',').nth(siblings));
                let label = props.label(tag.name).or(listed.map(|label| label.trim().to_owned()));
                let pane = parent.filter(|parent| parent.tag.name == "tabpane").map(|parent| &parent.props);
                let is_text = props.is_set("text") || tag.kind == (Kind::Shortcode { is_markdown: true });
                let is_code = props.get(&["codelang"]).is_some()
                    || props.is_set("code")
                    || pane.is_some_and(|pane| !is_text && !pane.is_set("text"));
                let language = props.get(&["lang", "codelang"]).or(pane.and_then(|pane| pane.get(&["lang"])));
                let body = self.body(element)?;
                Piece::Block(
                    label,
                    if is_code { fenced(language.unwrap_or_default(), &unindented(&body)) } else { body },
                )
            }
            (_, Some(_)) if self.template_of(element)?.is_some_and(|template| is_for_previews(&template)) => {
                Piece::Inline(String::new())
            }
            (_, None) if let Some(text) = self.own_shortcode(element)? => Piece::Inline(text),
            _ => self.custom(element)?,
        })
    }

    /// If the shortcode is the site's own.
    fn template_of(&self, element: &Element) -> anyhow::Result<Option<String>> {
        let mut places = ["shortcodes", "_shortcodes"].into_iter().flat_map(|folder| {
            ["html", "md"].map(|ending| format!("/layouts/{folder}/{}.{ending}", element.tag.name))
        });
        let Some(target) = places.find(|target| self.origin.includes.has(target, self.file())) else {
            return Ok(None);
        };
        Ok(self.origin.includes.read(&target, self.file(), 0)?.map(|template| template.text))
    }

    /// What a shortcode of the site's own prints, if that is only text, settings and its arguments.
    fn own_shortcode(&self, element: &Element) -> anyhow::Result<Option<String>> {
        let Some(template) = self.template_of(element)? else { return Ok(None) };
        let props = &element.props;
        let mut is_plain = true;
        let action = regex!(
            r#"(?s)\{\{-?\s*(?:/\*.*?\*/|\$?\.?(?i:site)\.([\w.]+)|\.Get "?(\w+)"?|(.*?))\s*(?:\|\s*\w+\s*)*-?\}\}"#
        );
        let text = action.replace_all(&template, |found: &Captures| {
            is_plain &= found.get(3).is_none();
            let setting = found.get(1).and_then(|name| self.variable(&format!("site.{}", name.as_str())));
            let argument = found.get(2).and_then(|name| match name.as_str().parse::<usize>() {
                Ok(position) => Some(props.bare.get(position)?.0),
                Err(_) => props.get(&[name.as_str()]),
            });
            setting.or(argument).unwrap_or_default().to_owned()
        });
        Ok(is_plain.then(|| flush_left(&text)))
    }
}

/// Whether all that it shows is shown only to the site's authors.
fn is_for_previews(template: &str) -> bool {
    regex!(r"^\s*\{\{-?\s*if (?:not hugo\.IsProduction|\S*\.Is(?:Server|Development))\b").is_match(template)
        && !template.contains("else")
}
