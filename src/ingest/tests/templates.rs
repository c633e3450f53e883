//! Shortcodes, Liquid, components and wiki markup, as the readers of the built page get them.

use super::*;

/// The last file, without its title.
#[track_caller]
fn read(files: &[(&str, &str)]) -> String {
    let page = shown(Folder::with(files).read().page(files[files.len() - 1].0));
    page.split_once('\n').unwrap().1.to_owned()
}

#[test]
fn hugos_shortcodes_leave_their_text_and_labels() {
    let files = [
        ("hugo.toml", "[params]\nlatest = '4.1'"),
        ("layouts/shortcodes/product.html", "{{/* The name */}}Kiln {{ .Site.Params.latest }}"),
        ("layouts/shortcodes/staff.html", "{{ if not hugo.IsProduction }}{{ .Inner }}{{ end }}"),
        ("content/kiln.yaml", "heat: 9"),
    ];
    for (page, expected) in [
        ("Get {{< product >}} or `{{% param latest %}}`.", "Get Kiln 4.1 or `4.1`."),
        ("See [this]({{< relref \"b\" >}}), on {{< tip text=\"pods\" >}}.", "See this, on pods."),
        ("{{< hint warning >}}\n    It is **hot**.\n{{< /hint >}}", "Warning\nIt is hot."),
        ("Press {{< kbd \"Esc\" >}}.{{< staff >}}Secret.{{< /staff >}}", "Press Esc."),
        ("A.{{< comment >}}\n\nSecret.\n{{< /comment >}}", "A."),
        (
            "{{< tabs items=\"Mac,Linux\" >}}\n{{< tab >}}Drag.{{< /tab >}}\n{{< tab >}}Untar.{{< /tab >}}\n{{< /tabs >}}",
            "Mac\nDrag.\n\nLinux\nUntar.",
        ),
        (
            "{{< tabpane >}}\n{{< tab header=\"Sh\" lang=\"sh\" >}}\n# fire\nkiln up\n{{< /tab >}}\n{{< /tabpane >}}",
            "Sh\n```sh\n# fire\nkiln up\n```",
        ),
        (
            "1. Run:\n\n   {{< highlight sh >}}\n   kiln up\n   {{< /highlight >}}\n2. Wait.",
            "1. Run:\n```sh\nkiln up\n```\n2. Wait.",
        ),
        ("{{< readfile file=\"kiln.yaml\" code=\"true\" >}}", "```yaml\nheat: 9\n```"),
        ("Write `{{</* a */>}}` or {{ .Title }}.", "Write `{{< a >}}` or {{ .Title }}."),
    ] {
        assert_eq!(read(&[&files[..], &[("content/a.md", page)]].concat()), expected);
    }
}

#[test]
fn jekyll_runs_its_liquid_even_in_code() {
    let files = [
        ("_config.yml", "port: 81\nbeta: false"),
        ("_data/plans.yml", "free: {seats: 3}"),
        ("_data/cli/flags.yml", "- {name: -v, help: Say *more*, since: 2}\n- {name: -q, help: Say less}"),
        ("_includes/note.html", "<div>\n    <b>Note</b> {{ include.text }}\n</div>"),
    ];
    for (page, expected) in [
        (
            "---\nowner: Ada\n---\n`:{{ site.port }}`, {{ site.data.plans.free.seats }} seats, {{ page.owner | upcase }}{{ site.gone }}.",
            "`:81`, 3 seats, Ada.",
        ),
        ("A.\n{% comment %}\nOld.\n{% endcomment %}\n{::comment}\nOlder.\n{:/comment}", "A."),
        ("{% if site.beta %}Beta.{% elsif site.port == 81 %}Port.{% else %}Else.{% endif %}", "Port."),
        ("{% capture words %}Mind it.{% endcapture %}{% include note.html text=words %}", "Note Mind it."),
        ("{% assign n = 2 %}Has {{ n }}. `{% raw %}{{ n }}{% endraw %}`", "Has 2. `{{ n }}`"),
        (
            "<div>\nA.\n</div>\n```\nb\n\nc\n```\nSee [d].\n\n[e]: {{ site.gone }}\n[d]: /d",
            "A.\n```\nb\n\nc\n```\nSee d.",
        ),
        (
            "<table>\n    {% for flag in site.data.cli.flags %}\n    <tr><td>{{ flag.name }}\n    {% if flag.since %}\n    new\n    {% endif %}\n    <td>{{ flag.help | markdownify }}\n    {% endfor %}\n</table>",
            "- -v new; Say more\n- -q; Say less",
        ),
        ("{% assign ns = '1|2' | split: '|' %}{% for n in ns %}No {{- n }}. {% endfor %}", "No1. No2."),
        (
            "{% assign quiet = site.data.cli.flags | where: 'name', '-q' %}{% for flag in quiet %}{{ flag.help }}.{% endfor %}",
            "Say less.",
        ),
        (
            "{% for flag in site.data.cli.flags limit:1 %}{{ flag.since | times: 12 }}{{ flag.since | modulo: 2 }} days.{% endfor %}",
            "24 days.",
        ),
        ("{% highlight ruby %}\n# a\n{% endhighlight %}", "```ruby\n# a\n```"),
        ("* Contents\n{:toc}\n\nA.\n{: .note }\n\n## B\n{: #own }\nC.", "A.\n## B #own\nC."),
    ] {
        assert_eq!(read(&[&files[..], &[("a.md", page)]].concat()), expected);
    }
    let harvest =
        Folder::with(&[files[0], ("a.md", "A.\n{% for x in site.data.fetched %}{{ x.title }}{% endfor %}")])
            .read();
    harvest.assert_skipped("a.md → for x in site.data.fetched", "when the site is built");
    harvest.assert_warns("could not be read (a.md)");
}

#[test]
fn elsewhere_tags_go_from_prose_and_stay_in_code() {
    for (page, expected) in [
        (
            "{% hint style=\"danger\" %}\nHot.\n{% endhint %}\n{% tabs %}\n{% tab title=\"Mac\" %}\nDrag.\n{% endtab %}\n{% endtabs %}",
            "Danger\nHot.\n\nMac\nDrag.",
        ),
        (
            "Use {{ name }} or `{% if a %}`. {#a} and {%b%} too.\n\n    {% b %}",
            "Use {{ name }} or `{% if a %}`. {#a} and {%b%} too.\n```\n{% b %}\n```",
        ),
        (
            "> [!TIP] Save first\n> It can't be undone.\n\n> [!faq]- Why?\n> Because.",
            "Tip: Save first\nIt can't be undone.\n\nFaq: Why?\nBecause.",
        ),
    ] {
        assert_eq!(read(&[("a.md", page)]), expected);
    }
    assert_eq!(
        read(&[("mkdocs.yml", "extra:\n  latest: '4.1'"), ("docs/a.md", "Get {{ latest }}.{# Not this. #}")]),
        "Get 4.1."
    );
}

#[test]
fn a_components_facts_stay_with_its_text() {
    let page = "import Part from './\\_part.md';\n\n<Field name=\"heat\" type=\"integer\" default={9} required>\n  How hot.\n</Field>\n\n\
        <Field name=\"fan\" description=\"Whether it blows.\" />\n\n<Aside type=\"caution\">Hot.</Aside>\n\n<Part />\n\n\
        | Plan | Fan |\n|---|---|\n| Free | <Icon icon=\"xmark\" /> |\n| Paid | <CheckIcon /> |";
    let expected = "heat (integer, default: 9, required)\nHow hot.\n\nfan\nWhether it blows.\n\nCaution\nHot.\n\nShared.\n- Plan: Free; Fan: ✗\n- Plan: Paid; Fan: ✓";
    assert_eq!(read(&[("_part.md", "Shared."), ("a.mdx", page)]), expected);
}

#[test]
fn vitepress_includes_snippets_and_parts_of_pages() {
    let files = [
        (".vitepress/config.js", ""),
        (
            "code/a.js",
            "setup()\n// #region use\nfire() // [!code focus]\nold() // [!code --]\n// #endregion use",
        ),
        ("parts.md", "## One\nFirst.\n## Two\nSecond.\n## Three\nThird."),
    ];
    for (page, expected) in [
        ("<<< @/code/a.js#use{1} [Short]", "Short\n```js\nfire()\n```"),
        ("<!--@include: ./parts.md#two-->\n\n<!-- @include: ./parts.md{6,} -->", "Second.\n\nThird."),
        ("::: code-group\n```sh [npm]\nnpm i\n```\n:::", "npm\n```sh\nnpm i\n```"),
        (
            "---\ntitle: T\n---\nA.\n## Fans <Badge text=\"new\" />\nIn {{ $frontmatter.title }}.",
            "A.\n## Fans #fans\nIn T.",
        ),
    ] {
        assert_eq!(read(&[&files[..], &[("a.md", page)]].concat()), expected);
    }
}

#[test]
fn wiki_links_show_their_labels() {
    let vault = [(".obsidian/app.json", "{}"), ("deep/Rules.md", "# Loot\nNeed first.\n# Chat\nBe kind.")];
    let note = "Go to [[maps/keep|the keep]] or [[inn#Cellar]]. %%A trap.\n\nReally.%% ==Now==. ^plan\n\n![[map.png]]\n![[Rules#Loot]]\n![[Own]]";
    assert_eq!(
        read(&[vault[0], vault[1], ("Own.md", "---\npublish: false\n---\nSecret."), ("a.md", note)]),
        "Go to the keep or inn > Cellar. Now.\n\nNeed first."
    );
    assert_eq!(
        read(&[("Home.md", "A."), ("_Sidebar.md", ""), ("a.md", "See [[this page|Set-Up]].")]),
        "See this page."
    );
    assert_eq!(
        read(&[("a.md", "Add [[bin]], [[1, 2]] or `[[A]]` at 5%% of [[Set Up]].")]),
        "Add [[bin]], [[1, 2]] or `[[A]]` at 5%% of Set Up."
    );
}

#[test]
fn a_template_cannot_multiply_itself() {
    let doubling = "{% assign a = 'xxxxxxxx' %}".to_owned() + &"{% assign a = a | append: a %}".repeat(60);
    assert_refused("a.md", doubling, "larger than the limit");
    assert_refused("a.md", "{% a %}".repeat(300) + &"{% enda %}".repeat(300), "nested more than 200");
}

#[test]
fn a_paragraph_above_a_rule_is_no_heading() {
    let words = "It goes on. ".repeat(100);
    assert_eq!(read(&[("a.md", &format!("{words}\n---\nNext."))]), format!("{}\n\nNext.", words.trim()));
}

#[test]
fn a_changed_setting_or_include_is_seen_though_the_page_is_the_same() {
    let folder = Folder::with(&[
        ("_config.yml", "port: 1"),
        ("_includes/a.md", "One."),
        ("a.md", "{{ site.port }}x"),
        ("b.md", "{% include a.md %}"),
    ]);
    let texts = || folder.read().pages.iter().map(shown).collect::<Vec<_>>();
    assert_eq!(texts(), ["# a\n1x", "# b\nOne."]);
    folder.write("_includes/a.md", "Two.");
    assert_eq!(texts(), ["# a\n1x", "# b\nTwo."]);
    folder.write("_config.yml", "port: 2");
    assert_eq!(texts()[0], "# a\n2x");
}
