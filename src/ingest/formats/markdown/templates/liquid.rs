//! Liquid, as Jekyll and GitBook use it. Jinja's and Markdoc's tags look the same.

use super::syntax::is_condition;
use super::{Element, Expander, Piece, flush_left};
use crate::config::Generator;
use crate::ingest::anchors::Slugs;
use crate::ingest::formats::markdown::render::{Dialect, to_html};
use crate::ingest::limits;
use crate::ingest::values::Values;

impl Expander<'_> {
    /// `written` is the text before the tag.
    pub(super) fn liquid(&mut self, element: &Element, written: &mut String) -> anyhow::Result<Piece> {
        let (name, arguments) = (element.tag.name, element.tag.arguments);
        Ok(Piece::Inline(match name {
            "raw" => arguments.to_owned(),
            "assign" | "set" => {
                if let Some((name, expression)) = arguments.split_once('=') {
                    let (value, members) = (self.evaluate(expression), self.members(expression));
                    self.bytes +=
                        value.iter().map(String::as_str).chain(members.values()).map(str::len).sum::<usize>();
                    self.locals.replace(name.trim(), value, &members);
                }
                String::new()
            }
            "capture" => {
                let body = self.body(element)?;
                self.locals.set(arguments, body);
                String::new()
            }
            "for" | "tablerow" => self.repeat(element)?,
            "macro" => String::new(),
            "link" | "post_url" => {
                // The site's own path often stands before it.
                written.truncate(
                    written.trim_end_matches(|c: char| !c.is_whitespace() && !"(\"'<".contains(c)).len(),
                );
                format!("/{}{}", arguments.trim_start_matches('/'), if name == "link" { "" } else { ".md" })
            }
            "include" | "include_cached" | "include_relative" => self.liquid_include(element)?,
            _ if element.inside.is_some() && (["unless", "case"].contains(&name) || is_condition(name)) => {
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
            _ => self.include(&target, None)?,
        };
        self.locals = outer;
        let is_html = name.ends_with(".html") && !text.contains("<pre") && !text.contains("```");
        Ok(if is_html { flush_left(&text) } else { text.trim_end().to_owned() })
    }

    fn repeat(&mut self, element: &Element) -> anyhow::Result<String> {
        let arguments = element.tag.arguments;
        let (name, list) = arguments.split_once(" in ").unwrap_or_default();
        let members = self.members(list.split_whitespace().next().unwrap_or_default());
        let Some(inside) = element.inside.filter(|_| members.names().contains("0")) else {
            // The lists of pages are only menus, and an inner list may well be empty.
            if list.starts_with("site.data") || !(list.contains('.') || self.depth > 1) {
                self.origin
                    .includes
                    .leave_out(&format!("for {arguments}"), "its list is made only when the site is built");
            }
            return Ok(String::new());
        };
        let (mut written, body) = (String::new(), inside.branches()[0].1);
        let number = |key: &str| list.split_once(key)?.1.split_whitespace().next()?.parse::<usize>().ok();
        let positions = (number("offset:").unwrap_or(0)..members.names().len())
            .take(number("limit:").unwrap_or(usize::MAX));
        for position in positions.map(|position| position.to_string()) {
            self.locals.replace(
                name.trim(),
                members.get(&position).map(str::to_owned),
                &members.below(&position),
            );
            written += &self.span(body, None)?;
            limits::check_size(self.bytes + written.len(), limits::TEXT_BYTES)?;
            limits::check_time()?;
        }
        Ok(written)
    }

    /// What is in the list or mapping that an expression names, or splits a text into.
    fn members(&self, expression: &str) -> Values {
        if let Some(found) = regex!(r#"^(.*)\|\s*split: *["']([^"']+)["']"#).captures(expression) {
            let (text, mut members) = (self.evaluate(&found[1]).unwrap_or_default(), Values::default());
            (0..)
                .zip(text.split(&found[2]))
                .for_each(|(position, part)| members.set(&format!("{position}"), part.to_owned()));
            return members;
        }
        let name = dotted(expression.split('|').next().unwrap_or_default());
        let own = Some(self.locals.below(&name)).filter(|members| !members.is_empty());
        let all = own.or_else(|| Some(self.origin.variables?.below(&name))).unwrap_or_default();
        expression.split('|').skip(1).fold(all, |members, filter| {
            if let Some(found) = regex!(r#"^\s*where: *["']([\w-]+)["'], *(.+)"#).captures(filter) {
                let (wanted, mut kept) = (self.evaluate(&found[2]), Values::default());
                let items = (0..members.names().len()).map(|position| members.below(&position.to_string()));
                let items = items.filter(|item| item.get(&found[1]) == wanted.as_deref());
                (0..).zip(items).for_each(|(position, item)| kept.adopt(&format!("{position}"), &item));
                return kept;
            }
            // Any other may choose among them.
            if regex!(r"^\s*(?:sort|reverse|uniq|compact)").is_match(filter) {
                members
            } else {
                Values::default()
            }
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
                return self.evaluate(test).is_some_and(|value| value != "false")
                    || !self.members(test).is_empty();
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
            literal.or_else(|| self.variable(&dotted(term))).map(str::to_owned)
        };
        let mut steps =
            regex!(r#"(?:"[^"]*"|'[^']*'|[^|])+"#).find_iter(expression).map(|step| step.as_str());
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
                ("markdownify", _) => {
                    value.and_then(|text| to_html(&text, Dialect::Common, Slugs::Unknown).ok())
                }
                ("date", _) => value.filter(|date| date != "now"),
                ("times" | "plus" | "minus", Some(argument)) => {
                    let (left, right) = (value?.parse::<f64>().ok()?, argument.parse::<f64>().ok()?);
                    let by_name = [("times", left * right), ("plus", left + right), ("minus", left - right)];
                    by_name.iter().find(|(known, _)| *known == name.trim()).map(|(_, result)| result.to_string())
                }
                // Any other may change what the value says.
                (name, _) => value.filter(|_| regex!(r"^(?:upcase|downcase|capitalize|smartify|[lr]?strip\w*|\w*escape\w*|date_to\w+|normalize_whitespace)$").is_match(name)),
            }
        })
    }
}

/// `a["b"][0]` as `a.b.0`.
fn dotted(term: &str) -> String {
    regex!(r#"\[["']?([^\]"']*)["']?\]"#).replace_all(term.trim(), ".$1").into_owned()
}
