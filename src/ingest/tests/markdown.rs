//! Markdown, MDX and the generators' extensions.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::document::Block;
use crate::ingest::markdown_blocks;

#[test]
fn markup_never_reaches_the_text() {
    let page = "---\ntitle: Set-up: the basics\ntags: [a]\n---\n\
        Use *one* [key][k] of `a_b`\\. It&rsquo;s <kbd>Esc</kbd>![logo](x.png)[^1] ~~or not~~<!-- secret -->.\n\n\
        <span style=\"display:none\">Unseen.</span>\n\n[k]: https://example.org \"Title\"\n[^1]: A note.\n";
    assert_eq!(
        read_file("a.md", page),
        "# Set-up: the basics\nUse one key of `a_b`. It’s `Esc` .\n\nA note."
    );
}

#[test]
fn an_authors_slips_leave_no_markup() {
    let page = "# T\n\n##\u{a0}Set\u{a0}up\n\n ** Size **  \nSee [it](my page.md), [a ([b](b.md))](#a) or [![c](c.png)](c.md) --- not `[d](e f.md)` or 2 ** 3 ** 4.";
    let expected = "# T\n## Set up #set-up\nSize\nSee it, a (b) or — not `[d](e f.md)` or 2 ** 3 ** 4.";
    assert_eq!(read_file("a.md", page), expected);
}

#[test]
fn an_anchor_component_names_the_heading_below_it() {
    let page = "# T\n\n<ManualAnchor id=\"user-fields\" />\n###### Fields\n\nText.";
    assert_eq!(read_file("a.mdx", page), "# T\n## Fields #user-fields\nText.");
}

#[test]
fn a_page_with_no_title_takes_that_of_the_mkdocs_nav() {
    let config = "nav:\n  - Guide:\n      - 'Web Sockets': \"ws.md\"\n      - Other: own.md\n";
    let harvest =
        Folder::with(&[("mkdocs.yml", config), ("docs/ws.md", "Text."), ("docs/own.md", "# Own\nText.")])
            .read();
    assert_eq!(
        ["docs/ws.md", "docs/own.md"].map(|path| harvest.page(path).title.as_str()),
        ["Web Sockets", "Own"]
    );
}

#[test]
fn a_rule_at_the_top_is_not_front_matter() {
    assert_eq!(
        read_file("a.md", "---\nFirst things first.\n\n---\nThen more."),
        "# a\nFirst things first.\n\nThen more."
    );
    assert_eq!(read_file("a.md", "+++\ntitle = 'Hugo'\n+++\nText."), "# Hugo\nText.");
}

#[test]
fn a_comment_in_a_fence_is_no_heading() {
    let page = "# T\n\nRun:\n\n```sh\n# one\n!!! note\n```\n\n~~~\n# two\n```\n:::tip\n~~~\n";
    assert_eq!(
        read_file("a.md", page),
        "# T\nRun:\n```sh\n# one\n!!! note\n```\n````\n# two\n```\n:::tip\n````"
    );
}

#[test]
fn text_in_angle_brackets_and_braces_is_kept() {
    let page =
        "# T\n\n## GET /users/{id}\n\nPass <name>, <title> or Vec<T> in ~/a and ~/b, up to 2<sup>53</sup>.\n";
    let expected =
        "# T\n## GET /users/{id} #get-usersid\nPass <name>, <title> or Vec<T> in ~/a and ~/b, up to 2^53.";
    assert_eq!(read_file("a.md", page), expected);
}

#[test]
fn definition_lists_and_bold_lines_label_what_follows() {
    let page = "<dl>\n\n<dt><code>-j</code></dt>\n<dt><code>--jobs</code></dt>\n<dd><p>Jobs.</p></dd>\n\n</dl>\n\n\
        **Note**  \nMind it.\n\nCache\n: Kept files.\n\n> [!WARNING]\n> Hot.\n";
    assert_eq!(
        read_file("a.md", page),
        "# a\n`-j`, `--jobs`\nJobs.\n\nNote\nMind it.\n\nCache\nKept files.\n\nWarning\nHot."
    );
}

#[test]
fn a_table_of_contents_goes_but_an_introduced_list_of_links_stays() {
    let page = "[TOC]\n\n**Topics**\n- [One](#one)\n- [Two](two.md)\n\nWe support:\n1. [Linux](l.md)\n   - [Arm](a.md)\n2. [BSD](b.md)\n";
    assert_eq!(read_file("a.md", page), "# a\nWe support:\n1. Linux\n  - Arm\n2. BSD");
}

#[test]
fn mkdocs_admonitions_tabs_and_snippets_are_read() {
    let page = "# T\n\n!!! warning \"Mind the `gap`\"\n    It is wide.\n\n    === \"Linux\"\n\n        ```sh\n        --8<-- \"run.sh:go\"\n        ```\n\n\
        ??? tip\n\n    Jump.\n\n::: pkg.Class\n    :members:\n\n/// note | Also\nSee [this](a.md){ .button } :material-check:.\n///\n\n*[HTML]: Markup\n";
    let script = "setup\n# --8<-- [start:go]\nmake\n# --8<-- [end:go]\n";
    let harvest = Folder::with(&[("mkdocs.yml", ""), ("docs/a.md", page), ("run.sh", script)]).read();
    let expected =
        "# T\nMind the `gap`\nIt is wide.\n\nLinux\n```sh\nmake\n```\nTip\nJump.\n\nAlso\nSee this ✓.";
    assert_eq!(shown(harvest.page("docs/a.md")), expected);
}

#[test]
fn mdbook_includes_are_expanded_and_its_hidden_lines_dropped() {
    let page = "{{#title Other}}\n# T\n\n{{#include part.txt:2}}\n\n```rust\n# use std::fs;\n{{#include ../code.rs:main}}\n```\n\n\
        Write `\\{{#include x}}`.\n\n```admonish tip\nRest.\n```\n";
    let code = "// ANCHOR: main\nfn main() {}\n// ANCHOR_END: main\nfn other() {}\n";
    let folder = Folder::with(&[
        ("book.toml", ""),
        ("src/a.md", page),
        ("src/part.txt", "One.\nTwo.\nThree."),
        ("code.rs", code),
    ]);
    let expected = "# T\nTwo.\n```rust\nfn main() {}\n```\nWrite `{{#include x}}`.\n\nTip\nRest.";
    assert_eq!(shown(folder.read_at("src", "").unwrap().page("a.md")), expected);
}

#[test]
fn an_include_that_leaves_the_root_is_hidden_or_loops_is_reported() {
    let page =
        "Start.\n\n{{#include ../secret.txt}}\n{{#include .env}}\n{{#include gone.md}}\n{{#include a.md}}\n";
    let folder = Folder::with(&[("docs/a.md", page), ("secret.txt", "Secret."), ("docs/.env", "KEY=1")]);
    let harvest = folder.read_at("docs", "").unwrap();
    assert_eq!(shown(harvest.page("a.md")), "# a\nStart.");
    for (target, reason) in
        [("../secret.txt", "outside"), (".env", "hidden"), ("gone.md", "not exist"), ("a.md", "itself")]
    {
        harvest.assert_skipped(&format!("a.md → {target}"), reason);
    }
}

#[test]
fn includes_that_multiply_are_refused() {
    let folder = Folder::with(&[("good.md", "Fine."), ("a.md", "{{#include b.inc}}")]);
    folder.write("b.inc", "Text {{#include c.inc}}\n".repeat(9));
    folder.write("c.inc", "Text {{#include b.inc}}\n".repeat(9));
    folder.read().assert_skipped("a.md", "more than 2000 includes");
}

#[test]
fn mdx_loses_its_javascript_and_keeps_its_words() {
    let page = r#"import Tabs from '@theme/Tabs';
import {
  TabItem,
} from '@theme/TabItem';
import Shared from './_shared.inc.mdx';
export const Box = ({children}) => (
  <b>{children}</b>
);

# T

{/* A comment
over two lines */}
<Anchor id="x" />
## Install {/* #setup */}

:::tip[Be quick]
Press <Key color={{a: 1 > 0}}>Go</Key>{' '}and keep `<Tabs>` and {braces}.
:::

<Tabs
  values={[{label: 'a>b'}]}>
    <TabItem value="npm" label="With npm">
        Run this:

        ```js
        import a from 'a';
        ```
    </TabItem>
</Tabs>

<Warning>It is **hot**.</Warning>

<Shared />
"#;
    let harvest =
        Folder::with(&[("a.mdx", page), ("_shared.inc.mdx", "---\nid: x\n---\nShared words.")]).read();
    let expected = "# T\n## Install #setup\nBe quick\nPress Go and keep `<Tabs>` and {braces}.\n\nWith npm\nRun this:\n\
        ```js\nimport a from 'a';\n```\nWarning\nIt is hot.\n\nShared words.";
    assert_eq!(shown(harvest.page("a.mdx")), expected);
}

#[test]
fn mdx_samples_are_code_and_its_loops_are_dropped() {
    let page = "::::tabs\n<CodeBlock>{`make\n# all`}</CodeBlock>\n::::\n\n{items.map(i => (\n  <li key={i}>{i}</li>\n))}\n\n\
        Or:\n```js\n// highlight-next-line\nlet a;\n```";
    assert_eq!(read_file("a.mdx", page), "# a\n```\nmake\n# all\n```\nOr:\n```js\nlet a;\n```");
}

#[test]
fn mkdocs_inline_marks_are_dropped() {
    let harvest = Folder::with(&[
        ("mkdocs.yml", ""),
        ("docs/a.md", "#T\nPress ++ctrl+c++ ==now==, if a==b==c in C++ or `==d==`."),
    ])
    .read();
    assert_eq!(shown(harvest.page("docs/a.md")), "# T\nPress ctrl+c now, if a==b==c in C++ or `==d==`.");
}

#[test]
fn wrapped_chinese_gains_no_spaces() {
    assert_eq!(read_file("a.md", "默认端\n口是八十。"), "# a\n默认端口是八十。");
}

#[test]
fn an_answer_keeps_its_markers_and_loses_its_links() {
    let answer = "## Ports\nSee [this](https://example.org) for `argv[1]` in Vec<T> [1], [2][3] and [4](https://example.org).\n\n[3]: https://example.org";
    let expected = [
        Block::Term("Ports".into()),
        Block::Paragraph("See this for `argv[1]` in Vec<T> [1], [2][3] and [4].".into()),
    ];
    assert_eq!(markdown_blocks(answer), expected);
}

const MARKUP: &[&str] = &[
    "\n",
    "\n\n",
    " ",
    "    ",
    "\t",
    "é",
    "中",
    "word",
    "#",
    "## ",
    "```",
    "`",
    "~~~",
    "- ",
    "1. ",
    "> ",
    "|",
    "|-|\n",
    "*",
    "**",
    "_",
    "[",
    "]",
    "(a)",
    "{",
    "}",
    "{#",
    "{/*",
    "*/}",
    "<",
    ">",
    "<Tab",
    "</Tab>",
    "/>",
    "<a ",
    "\"",
    "'",
    "\\",
    "!!! note",
    ":::",
    "=== \"",
    "---",
    "import a from ",
    "{{#include ",
    "<table>",
    "<td rowspan=2 colspan=3>",
    "<tr>",
    "<h2>",
    "<li>",
    "<dt>",
    "<pre>",
    ".. ",
    "::",
    "note:: ",
    "list-table::",
    ":a:",
    "+--+-+",
    "+==+",
    "== ==",
    "``",
    "§ 1.",
    "{{< a >}}",
    "{{< /a >}}",
    "{% if a %}",
    "{% else %}",
    "{% endif %}",
    "{% raw %}",
    "{% endraw %}",
    "{{ site.é }}",
    "{% link a %}",
    "[[A|b]]",
    "%%",
    "> [!a] ",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_jumble_of_markup_makes_a_reader_panic(pieces in prop::collection::vec(prop::sample::select(MARKUP), 0..40)) {
        use crate::ingest::formats::{self, Format, Includes, Origin};
        let text = format!("Kept.\n\n{}", pieces.concat());
        for format in [Format::Markdown, Format::Mdx, Format::Rst, Format::Html, Format::Text] {
            let includes = &Includes::default();
            let origin = Origin { file: "a".as_ref(), generator: None, variables: None, language: Language::ENGLISH, slugs: crate::ingest::anchors::Slugs::GitHub, includes, charset: None };
            let (outline, _) = formats::read(format, text.as_bytes(), &origin).unwrap();
            let page = outline.into_page("a").unwrap();
            prop_assert!(shown(&page).contains("Kept."), "{format:?} of {text:?}");
        }
    }
}
