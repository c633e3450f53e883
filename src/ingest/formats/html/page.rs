//! A whole web page: its main content, its links, and what it says of itself.

use scraper::{ElementRef, Html, Selector};

use super::{blocks, noise, parse};
use crate::ingest::formats::tidy;
use crate::ingest::outline::Outline;

/// Where sites keep their content, the most exact first.
const MAIN: &[&str] = &[
    ".theme-doc-markdown",
    "article.md-content__inner",
    "[itemprop=articleBody]",
    "main",
    "[role=main]",
    "article",
    "#main-content, #content, #main",
    ".content",
];

/// What surrounds the content, and may stand inside the element that holds it.
const FURNITURE: &str = "aside:not([class*=note], [class*=admonition], [class*=aside], [class*=callout], [class*=topic], [role=note]), \
    footer:not(blockquote footer), div.sidebar, div#sidebar, div.footer, div#footer, div.menu, div#menu, div.nav, div#nav, \
    div.navigation, div#navigation, div.related, div#toc, rustdoc-toolbar, .sub-heading";
/// On a page that marks no content, these are the site's and not the page's.
const BANNERS: &str = "body > header, div#header, div.header";

pub(crate) struct WebPage(Html);

impl WebPage {
    pub(crate) fn parse(html: &str) -> anyhow::Result<Self> {
        Ok(Self(parse(html)?))
    }

    pub(crate) fn outline(mut self) -> anyhow::Result<Outline> {
        let heading = self.all("h1").into_iter().find(|heading| {
            heading.ancestors().filter_map(ElementRef::wrap).all(|outer| !noise::is_noise(outer))
        });
        let title = self
            .all("head > title")
            .first()
            .copied()
            .or(heading)
            .map(|title| tidy(&title.text().collect::<String>()));
        let title = title.map(|title| without_site_name(&title).to_owned()).filter(|title| !title.is_empty());

        let main = MAIN.iter().find_map(|selector| match self.all(selector)[..] {
            [only] if only.text().any(|text| !text.trim().is_empty()) => Some(only.id()),
            _ => None,
        });
        let mut unwanted = self.all(FURNITURE);
        if main.is_none() {
            unwanted.extend(self.all(BANNERS));
        }
        unwanted.extend(self.hidden_by_style_sheets());
        let unwanted: Vec<_> = unwanted.iter().map(|element| element.id()).collect();
        let main = main.unwrap_or(self.0.root_element().id());
        for id in unwanted {
            self.0.tree.get_mut(id).expect("the id is of this tree").detach();
        }
        let main = self.0.tree.get(main).and_then(ElementRef::wrap).expect("it was found as an element");
        Ok(Outline { title, parts: blocks::read(main)? })
    }

    /// The targets of its links, as written.
    pub(crate) fn links(&self) -> Vec<String> {
        let links = self.all("a[href]:not([rel~=nofollow], [download]), link[rel=next], frame[src]");
        links.iter().filter_map(|link| link.attr("href").or(link.attr("src"))).map(str::to_owned).collect()
    }

    pub(crate) fn base(&self) -> Option<&str> {
        self.all("base[href]").first()?.attr("href")
    }

    pub(crate) fn canonical(&self) -> Option<&str> {
        self.all("link[rel~=canonical i]").first()?.attr("href")
    }

    pub(crate) fn language(&self) -> Option<&str> {
        self.0.root_element().attr("lang")
    }

    /// Each language that the page is published in, and where.
    pub(crate) fn alternates(&self) -> Vec<(&str, &str)> {
        let links = self.all("link[rel~=alternate i][hreflang]");
        links.iter().filter_map(|link| link.attr("hreflang").zip(link.attr("href"))).collect()
    }

    /// Where the page at once sends its reader instead.
    pub(crate) fn redirect(&self) -> Option<&str> {
        let content = self.all("meta[http-equiv=refresh i]").first()?.attr("content")?;
        Some(
            regex!(r#"(?i)^\s*[0-5]\s*[;,]\s*(?:url\s*=)?\s*["']?([^"']+)"#)
                .captures(content)?
                .get(1)?
                .as_str(),
        )
    }

    pub(crate) fn meta(&self, name: &str) -> Option<&str> {
        self.all(&format!("meta[name='{name}' i]")).first()?.attr("content")
    }

    pub(crate) fn has(&self, selector: &str) -> bool {
        !self.all(selector).is_empty()
    }

    fn all(&self, selector: &str) -> Vec<ElementRef<'_>> {
        self.0.select(&Selector::parse(selector).expect("the selector is valid")).collect()
    }

    /// By plain rules in the page's own `<style>`. Rules for print or small screens, and for tabs, don't count.
    fn hidden_by_style_sheets(&self) -> Vec<ElementRef<'_>> {
        const MOST_RULES: usize = 200;
        let sheets: String = self.all("style:not([media])").iter().flat_map(ElementRef::text).collect();
        let always = regex!(r"(?s)/\*.*?\*/|@[^{};]*\{(?:[^{}]|\{[^{}]*\})*\}").replace_all(&sheets, "");
        let rules = regex!(r"([^{};]+)\{([^{}]*)\}").captures_iter(&always).map(|rule| rule.extract::<2>().1);
        let selectors = rules
            .filter(|[_, style]| noise::hides(style))
            .flat_map(|[selectors, _]| selectors.split(','))
            .map(str::trim);
        let plain = selectors.filter(|selector| {
            regex!(r"^\w*[.#][\w-]+$").is_match(selector)
                && !regex!("tab|collaps|content|answer|panel").is_match(selector)
        });
        let selector = Selector::parse(&plain.take(MOST_RULES).collect::<Vec<_>>().join(",")).ok();
        selector.map(|selector| self.0.select(&selector).collect()).unwrap_or_default()
    }
}

fn without_site_name(title: &str) -> &str {
    [" | ", " — ", " – ", " · ", " - "]
        .iter()
        .find_map(|separator| title.rsplit_once(separator))
        .map_or(title, |(page, _)| page)
}
