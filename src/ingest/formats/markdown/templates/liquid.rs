//! Liquid, as Jekyll and GitBook use it. Jinja's and Markdoc's tags look the same.

use super::{Element, Expander, Piece};
use crate::config::Generator;
use crate::ingest::limits;

impl Expander<'_> {
    /// `written` is the text before the tag.
    pub(super) fn liquid(&mut self, element: &Element, written: &mut String) -> anyhow::Result<Piece> {
        let (name, arguments) = (element.tag.name, element.tag.arguments);
        Ok(Piece::Inline(match name {
            "raw" => arguments.to_owned(),
            "assign" | "set" => {
                if let Some((name, expression)) = arguments.split_once('=') {
                    let value = self.evaluate(expression).unwrap_or_default();
                    self.bytes += value.len();
                    self.locals.set(name.trim(), value);
                }
                String::new()
            }
            "capture" => {
                let body = self.body(element)?;
                self.locals.set(arguments, body);
                String::new()
            }
            "for" | "tablerow" => {
                self.origin
                    .includes
                    .leave_out(&format!("{name} {arguments}"), "a loop is run only when the site is built");
                String::new()
            }
            "macro" => String::new(),
            "link" | "post_url" => {
                // The site's own path often stands before it.
                written.truncate(
                    written.trim_end_matches(|c: char| !c.is_whitespace() && !"(\"'<".contains(c)).len(),
                );
                format!("/{}{}", arguments.trim_start_matches('/'), if name == "link" { "" } else { ".md" })
            }
            "include" | "include_cached" | "include_relative" => self.liquid_include(element)?,
            _ if element.inside.is_some()
                && (["unless", "case"].contains(&name) || (name.starts_with("if") && name != "iframe")) =>
            {
                self.branch(element)?
            }
            _ if name.starts_with('$') => self.variable(name).unwrap_or_default().to_owned(),
            // To Markdoc this is a heading's id, and to Liquid a comment.
            _ if name.starts_with('#') => {
                if name.len() > 1 {
                    format!("{{{name}}}")
                } else {
                    String::new()
                }
            }
            _ => return self.custom(element),
        }))
    }

    fn liquid_include(&mut self, element: &Element) -> anyhow::Result<String> {
        let name = element.props.first_or(&[]).unwrap_or_default();
        let is_shared = self.is(Generator::Jekyll) && element.tag.name != "include_relative";
        let target = if is_shared { format!("/_includes/{name}") } else { name.to_owned() };
        let outer = self.locals.clone();
        for (key, value) in element.props.named() {
            let value = self.variable(value).unwrap_or(value).to_owned();
            self.locals.set(&format!("include.{key}"), value);
        }
        // A theme's includes are in its gem, and the usual ones only frame the text that they are given.
        let given = ["content", "text"]
            .iter()
            .find_map(|key| self.locals.get(&format!("include.{key}")))
            .map(str::to_owned);
        let text = match given {
            Some(given) if !self.origin.includes.has(&target, self.file()) => given,
            _ => self.include(&target, None)?.unwrap_or_default(),
        };
        self.locals = outer;
        // Indented HTML would be taken for code.
        let is_html = name.ends_with(".html") && !text.contains("<pre") && !text.contains("```");
        Ok(if is_html {
            text.trim().lines().map(str::trim_start).collect::<Vec<_>>().join("\n")
        } else {
            text.trim_end().to_owned()
        })
    }

    fn branch(&mut self, element: &Element) -> anyhow::Result<String> {
        let branches = element.inside.map(|inside| inside.branches()).unwrap_or_default();
        let chosen = branches.into_iter().find(|(opener, _)| {
            let tag = opener.unwrap_or(element.tag);
            match tag.name {
                "else" => true,
                "case" => false,
                "when" => self.evaluate(tag.arguments) == self.evaluate(element.tag.arguments),
                "unless" => !self.holds(tag.arguments),
                // Only Jekyll's variables are all known, so elsewhere an unknown one takes the first branch.
                _ => self.holds(tag.arguments) || !(self.is(Generator::Jekyll) || self.knows(tag.arguments)),
            }
        });
        chosen.map_or(Ok(String::new()), |(_, span)| self.span(span, None))
    }

    fn knows(&self, condition: &str) -> bool {
        condition.split_whitespace().next().is_some_and(|first| self.evaluate(first).is_some())
    }

    fn holds(&self, condition: &str) -> bool {
        let is_true = |test: &str| {
            let Some(found) = regex!(r"^(.+?)\s*(==|!=|\bcontains\b)\s*(.+)$").captures(test) else {
                return self.evaluate(test).is_some_and(|value| value != "false");
            };
            let [left, right] = [1, 3].map(|side| self.evaluate(&found[side]).unwrap_or_default());
            match &found[2] {
                "==" => left == right,
                "!=" => left != right,
                _ => left.contains(&right),
            }
        };
        condition.split(" or ").any(|alternative| alternative.split(" and ").all(is_true))
    }

    /// What `{{ expression }}` prints, or `None` if on this site the braces are only text.
    pub(super) fn output(&self, expression: &str) -> Option<String> {
        let is_template =
            self.is(Generator::Jekyll) || regex!(r"^(?:site|page|\$frontmatter)\.").is_match(expression);
        let is_variable = expression.starts_with(|c: char| c.is_alphabetic() || c == '$');
        self.evaluate(expression).filter(|_| is_template || is_variable).or(is_template.then(String::new))
    }

    /// Filters that only format a value are passed over.
    fn evaluate(&self, expression: &str) -> Option<String> {
        let value_of = |term: &str| {
            let term = term.trim();
            let literal = regex!(r#"^(?:"(.*)"|'(.*)'|(true|false|-?[0-9.]+))$"#)
                .captures(term)
                .map(|found| found.extract::<1>().1[0]);
            let name = regex!(r#"\[["']?([^\]"']*)["']?\]"#).replace_all(term, ".$1");
            literal.or_else(|| self.variable(&name)).map(str::to_owned)
        };
        let mut steps = expression.split('|');
        let first = value_of(steps.next()?);
        steps.fold(first, |value, filter| {
            let (name, argument) = filter.split_once(':').unwrap_or((filter, ""));
            match (name.trim(), value_of(argument)) {
                ("default", argument) => value.or(argument),
                // Past the limit, which then refuses the page.
                _ if value.as_ref().is_some_and(|value| value.len() > limits::TEXT_BYTES) => value,
                ("append", Some(argument)) => Some(value.unwrap_or_default() + &argument),
                ("prepend", Some(argument)) => Some(argument + &value.unwrap_or_default()),
                ("relative_url" | "absolute_url", _) => {
                    let base = self.variable("site.baseurl").unwrap_or_default().trim_end_matches('/');
                    value.map(|path| format!("{base}/{}", path.trim_start_matches('/')))
                }
                ("date", _) => value.filter(|date| date != "now"),
                _ => value,
            }
        })
    }
}
