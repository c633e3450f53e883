//! Opens accordions. A closed answer is hidden only until its question, which is a button, is pressed.

use std::collections::HashMap;

use scraper::{ElementRef, Html, Node};

pub(super) fn open_all(document: &mut Html) {
    let elements = || document.root_element().descendent_elements();
    let toggles: Vec<ElementRef> = elements().filter(is_toggle).collect();
    if toggles.is_empty() {
        return;
    }
    let by_id: HashMap<&str, ElementRef> =
        elements().filter_map(|element| Some((element.attr("id")?, element))).collect();
    let mut changes = Vec::new();
    for toggle in toggles {
        let named = ["aria-controls", "data-bs-target", "data-target"]
            .into_iter()
            .filter_map(|name| toggle.attr(name));
        let mut named = named.filter_map(|id| by_id.get(id.trim_start_matches('#')).copied());
        let around = || toggle.ancestors().filter_map(ElementRef::wrap).take(2);
        let mut next = [toggle]
            .into_iter()
            .chain(around().take(1))
            .filter_map(|element| element.next_siblings().find_map(ElementRef::wrap));
        let Some(panel) = named.next().or_else(|| next.next()).filter(holds_prose) else { continue };
        let is_in_label =
            around().any(|outer| regex!("^(?:h[1-6]|dt|summary)$").is_match(outer.value().name()));
        changes.push((toggle.id(), Some(if is_in_label { "span" } else { "summary" })));
        changes.push((panel.id(), None));
    }
    for (id, name) in changes {
        if let Node::Element(element) = document.tree.get_mut(id).expect("the id is of this tree").value() {
            element.attrs.retain(|(attribute, value)| &attribute.local == "id" || &**value == "tabpanel");
            if let Some(name) = name.filter(|_| element.name() == "button") {
                element.name.local = name.into();
            }
        }
    }
}

fn is_toggle(element: &ElementRef) -> bool {
    let is_named_so = || {
        let mut names =
            ["class", "data-toggle", "data-bs-toggle"].into_iter().filter_map(|name| element.attr(name));
        names.any(|name| regex!("(?i)accordion|collaps|faq").is_match(name))
    };
    let is_button = element.value().name() == "button" || element.attr("role") == Some("button");
    let is_question = || element.text().last().is_some_and(|text| text.trim_end().ends_with(['?', '？']));
    let is_pressed = is_button || element.attr("onclick").is_some();
    (element.attr("aria-expanded").is_some() || (is_pressed && is_question()) || (is_button && is_named_so()))
        && element.attr("aria-haspopup").is_none_or(|kind| kind == "false")
        && element.text().any(|text| text.contains(char::is_alphabetic))
}

/// A menu opens the same way, but holds only links.
fn holds_prose(panel: &ElementRef) -> bool {
    /// An answer shows itself early, and a page may have thousands.
    const MOST_NODES: usize = 200;
    let is_control = |element: ElementRef| {
        ["a", "button", "dialog", "form", "nav", "script", "select", "style"]
            .contains(&element.value().name())
            || element
                .attr("role")
                .is_some_and(|role| ["dialog", "listbox", "menu", "navigation", "tooltip"].contains(&role))
    };
    panel.descendants().take(MOST_NODES).any(|node| {
        node.value().as_text().is_some_and(|text| text.contains(char::is_alphanumeric))
            && !node
                .ancestors()
                .filter_map(ElementRef::wrap)
                .take_while(|outer| outer.id() != panel.id())
                .chain([*panel])
                .any(is_control)
    })
}
