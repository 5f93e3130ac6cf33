//! Holds `docs/scenario.md` against the settings.

use crate::scenario::{Setting, ValueKind};

fn document(setting: &Setting, key: &str, page: &mut String) {
    let children = match &setting.kind {
        ValueKind::Table(children) | ValueKind::NumberOrTable(children) => children,
        ValueKind::Named(item) => return document(item, &format!("{key}.NAME"), page),
        ValueKind::List(item) => return document(item, key, page),
        _ => return,
    };
    for child in children {
        let key = format!("{key}.{}", child.name).trim_start_matches('.').to_owned();
        let is_group = matches!(child.kind, ValueKind::Table(_) | ValueKind::Named(_) | ValueKind::List(_));
        if is_group && !key.contains('.') {
            let has_keys = !matches!(&child.kind, ValueKind::Named(item) if matches!(item.kind, ValueKind::Number(_) | ValueKind::Numbers));
            *page += &format!("\n## `{key}`\n\n{}\n", child.help);
            page.extend(has_keys.then(|| format!("\n{HEADER}")));
        } else {
            let default = child.default.as_ref().filter(|_| !is_group).map(|default| format!("`{default}`"));
            let default = if child.required { "required".to_owned() } else { default.unwrap_or_default() };
            let name = key.strip_prefix("species.NAME.").or(key.split_once('.').map(|(_, rest)| rest)).unwrap_or(&key);
            *page += &format!("| `{name}` | {} | {default} | {} |\n", child.kind, child.help);
        }
        document(child, &key, page);
    }
}

const HEADER: &str = "| Key | Value | Default | Meaning |\n|---|---|---|---|\n";

/// `MURMUR_WRITE_DOCS=1` brings the page up to date.
#[test]
fn the_reference_page_lists_every_key() {
    let (path, start) = (concat!(env!("CARGO_MANIFEST_DIR"), "/docs/scenario.md"), "## Top level\n\n");
    let page = std::fs::read_to_string(path).unwrap();
    let mut expected = format!("{}{start}{HEADER}", page.split(start).next().unwrap());
    document(Setting::root(), "", &mut expected);
    if std::env::var_os("MURMUR_WRITE_DOCS").is_some() {
        return std::fs::write(path, expected).unwrap();
    }
    assert!(page == expected, "docs/scenario.md is out of date; run this test with MURMUR_WRITE_DOCS=1");
}
