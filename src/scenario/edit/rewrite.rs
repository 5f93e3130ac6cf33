//! Saves a scenario over an earlier text of it. Only what differs is rewritten, so comments and layout stay.

use std::collections::HashSet;

use serde::Serialize;
use toml::Value;
use toml_edit::{ArrayOfTables, DocumentMut, Item, TableLike};
use toml_parser::lexer::TokenKind;

use crate::scenario::{Folder, Key, Scenario, load::give_header, parse_table};

/// One setting may stand for several, as `colour_by` does, so a round of changes can call for another.
const ROUNDS: usize = 3;

impl Scenario {
    /// A text that reads back as this scenario, and has every comment of `earlier`, whose files are in `folder`.
    pub(crate) fn to_toml_over(&self, earlier: &str, folder: &mut Folder) -> String {
        let mut text = self.rewritten(earlier, folder).unwrap_or_else(|| self.to_toml());
        let kept: HashSet<_> = comments(&text).collect();
        let homeless: Vec<_> = comments(earlier).filter(|comment| !kept.contains(comment)).collect();
        if !homeless.is_empty() {
            text = format!("{text}\n# These were beside settings that have since changed:\n{}\n", homeless.join("\n"));
        }
        text
    }

    /// The text `edited`, which need not be valid, with the changes that lead from `before` to this scenario.
    /// Fails with the reason if both sides' changes can't be kept.
    pub(crate) fn to_toml_joining(&self, edited: &str, before: &Self) -> Result<String, String> {
        let unreadable = || "it is not valid TOML now".to_owned();
        let theirs = parse_table(edited).map_err(|_| unreadable())?.into();
        let (known, wanted) = (before.to_value(), self.to_value());
        if let Some(key) = super::merge::first_clash(Some(&known), Some(&wanted), &theirs, Key::default()) {
            return Err(format!("both have changed `{key}`"));
        }
        let mut document: DocumentMut = edited.parse().map_err(|_| unreadable())?;
        update(document.as_item_mut(), Some(&known), &wanted, true).ok_or("the changes don't fit together")?;
        Ok(document.to_string())
    }

    /// `None` if `earlier` is no scenario, or can't be made to mean this one.
    fn rewritten(&self, earlier: &str, folder: &mut Folder) -> Option<String> {
        let (wanted, plain, mut text) = (self.to_value(), self.to_toml(), earlier.to_owned());
        for _ in 0..ROUNDS {
            let meant = Self::from_toml_in(&text, "", &[], Some(folder)).ok()?;
            if meant.to_toml() == plain {
                return Some(text);
            }
            let (mut document, mut known) = (text.parse::<DocumentMut>().ok()?, meant.to_value());
            for (old, new) in meant.renamed_in(self) {
                rename(document.get_mut("species")?.as_table_like_mut()?, old, new);
                let species = known.get_mut("species")?.as_table_mut()?;
                let settings = species.remove(old)?;
                species.insert(new.clone(), settings);
            }
            update(document.as_item_mut(), Some(&known), &wanted, true)?;
            text = document.to_string();
        }
        None
    }
}

fn comments(text: &str) -> impl Iterator<Item = &str> {
    let tokens = toml_parser::Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    tokens.map(|token| text[token.span().start()..token.span().end()].trim_end())
}

/// Makes `item`, which means `old`, mean `new`. It may be missing, where `old` is a default.
fn update(item: &mut Item, old: Option<&Value>, new: &Value, is_root: bool) -> Option<()> {
    match (old, new) {
        (Some(Value::Table(old)), Value::Table(new)) if item.is_none() || item.is_table_like() => {
            let takes_headers = is_root || item.as_table().is_some_and(|own| own.is_implicit() && !own.is_dotted());
            let table = item.or_insert(toml_edit::value(toml_edit::InlineTable::new())).as_table_like_mut()?;
            old.keys().filter(|name| !new.contains_key(*name)).for_each(|name| drop(table.remove(name)));
            for (name, value) in new.iter().filter(|&(name, value)| old.get(name) != Some(value)) {
                // Code that came from a file of its own can't be changed there.
                if name == "wgsl" {
                    table.remove("file");
                }
                let child = table.entry(name).or_insert(Item::None);
                let needs_header = takes_headers && child.is_none();
                update(child, old.get(name), value, false)?;
                if needs_header {
                    give_header(child);
                }
            }
        }
        (Some(Value::Array(old)), Value::Array(new)) if !item.is_none() && old.len() == new.len() => {
            for index in (0..new.len()).filter(|&index| old[index] != new[index]) {
                update(item.get_mut(index)?, old.get(index), &new[index], false)?;
            }
        }
        (Some(Value::Array(old)), Value::Array(new)) if item.is_array_of_tables() => {
            *item = Item::ArrayOfTables(spliced(item.as_array_of_tables()?, old, new)?);
        }
        _ => {
            let mut value = written(new)?;
            if let Some(earlier) = item.as_value() {
                value.decor_mut().clone_from(earlier.decor());
            }
            *item = Item::Value(value);
        }
    }
    Some(())
}

/// Keeps each of `tables` that is still in the list.
fn spliced(tables: &ArrayOfTables, old: &[Value], new: &[Value]) -> Option<ArrayOfTables> {
    let mut next = 0;
    let table = |value| match old[next..].iter().position(|earlier| earlier == value) {
        Some(skipped) => {
            next += skipped + 1;
            tables.get(next - 1).cloned()
        }
        None => Item::Value(written(value)?).into_table().ok(),
    };
    new.iter().map(table).collect()
}

fn written(value: &Value) -> Option<toml_edit::Value> {
    value.serialize(toml_edit::ser::ValueSerializer::new()).ok()
}

/// It keeps its place, since the order of species deals out their ids.
fn rename(table: &mut dyn TableLike, old: &str, new: &str) {
    let entries: Vec<_> =
        table.iter().filter_map(|(name, item)| Some((table.key(name)?.clone(), item.clone()))).collect();
    table.clear();
    for (key, item) in entries {
        let renamed = (key.get() == old).then(|| toml_edit::Key::new(new).with_leaf_decor(key.leaf_decor().clone()));
        table.entry_format(&renamed.unwrap_or(key)).or_insert(item);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Preset;

    fn over(scenario: &Scenario, earlier: &str) -> String {
        let text = scenario.to_toml_over(earlier, &mut Folder::holding(Vec::new(), "there is none"));
        assert_eq!(Scenario::from_toml(&text, "saved").as_ref(), Ok(scenario), "{text}");
        text
    }

    fn changed(text: &str, changes: &[&str]) -> Scenario {
        let overrides: Vec<_> = changes.iter().map(|change| change.parse().unwrap()).collect();
        Scenario::from_toml(text, "earlier").unwrap().with(&overrides).unwrap()
    }

    #[test]
    fn only_the_changed_value_is_rewritten() {
        let text = "# Mine\nworld.size = [90, 60] # wide\n\n\
                    # Small\n[species.moth]\ncount = 7 # few\nlook.colour = '#102030'\n";
        assert_eq!(over(&changed(text, &[]), text), text);
        assert_eq!(over(&changed(text, &["species.moth.count=8"]), text), text.replace("7 #", "8 #"));
    }

    #[test]
    fn every_comment_of_a_preset_stays_in_its_place() {
        for Preset { name, text, .. } in Preset::ALL {
            let mut scenario =
                changed(text, &["look.colour_by=speed", "camera.zoom=2", "species.eel.count=3"]).scaled_to(40);
            scenario.rename_species(&scenario.species.keys()[0].clone(), "blue tit");
            assert!(comments(&over(&scenario, text)).eq(comments(text)), "{name}");
        }
    }

    #[test]
    fn an_edit_that_does_not_load_is_kept_unless_it_clashes() {
        let text = "world.size = [9, 9]\n[species.moth]\ncount = 7\nnoise = 1\n";
        let (before, own) = (changed(text, &[]), changed(text, &["species.moth.noise=2.5"]));
        let edited = text.replace('7', "8") + "[species.bat]\ncuont = 2\n";
        assert_eq!(own.to_toml_joining(&edited, &before), Ok(edited.replace("noise = 1", "noise = 2.5")));
        let clash = own.to_toml_joining(&edited.replace("noise = 1", "noise = 3"), &before);
        assert_eq!(clash, Err("both have changed `species.moth.noise`".to_owned()));
        assert!(own.to_toml_joining("[species", &before).is_err());
    }

    #[test]
    fn a_comment_outlasts_its_setting_and_a_text_that_is_no_scenario() {
        let ball = |x| format!("# Ball {x}\n[[obstacles]]\nshape = 'ball'\ncentre = [{x}, 1]\nradius = 1\n");
        let text = format!("world.size = [9, 9]\nspecies.moth.count = 7\n{}", [1, 2, 3].map(ball).concat());
        let mut scenario = changed(&text, &[]);
        scenario.obstacles.remove(1);
        let saved = over(&scenario, &text);
        assert!(saved.contains(&(ball(1) + &ball(3))) && saved.ends_with("# Ball 2\n"), "{saved}");
        assert!(over(&scenario, "cuont = '#1' # Oops").ends_with("changed:\n# Oops\n"));
    }
}
