//! Imports in `src/` run one way.
//!
//! Each `use`, and each longer path in the code, is followed through re-exports to the file that defines its item. That
//! is a use between two entries of the innermost folder that holds both files, where a folder stands for all within it.
//!
//! A folder's own `mod.rs` is no entry of it. It may use its children and they may use it, since a child that adds an
//! `impl` to its parent's type, or takes that type as an argument, is ordinary Rust. Seen from outside, it is a part of
//! its folder. Tests are left out. So are calls of methods, which only a compiler can follow.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use syn::{
    Attribute, Expr, Item, Token, UseTree,
    punctuated::Punctuated,
    visit::{self, Visit},
};

/// Each may use only those before it, as in `docs/architecture.md`. The first five are small helpers for all.
const ORDER: &str = "cores digits options text warning wgsl geometry scenario state measures reference gpu simulation render packed \
    output session stream check studio page viewer cli";

type Path = Vec<String>;
/// For each user and what it uses, one case of that.
type Uses = BTreeMap<(Path, Path), String>;

#[derive(Default)]
struct Module {
    /// The module whose file holds it: itself, unless it is inline.
    file: Path,
    defined: BTreeSet<String>,
    /// Each with the name that it gets here, or `*`.
    imports: Vec<(String, Path)>,
    mentions: Vec<Path>,
}

impl Module {
    fn import(&mut self, mut path: Path, tree: &UseTree) {
        let (last, name) = match tree {
            UseTree::Path(step) => return self.import([path, vec![step.ident.to_string()]].concat(), &step.tree),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.import(path.clone(), tree)),
            UseTree::Glob(_) => return self.imports.push(("*".to_owned(), path)),
            UseTree::Name(plain) => (&plain.ident, None),
            UseTree::Rename(renamed) => (&renamed.ident, Some(renamed.rename.to_string())),
        };
        path.extend((last != "self").then(|| last.to_string()));
        self.imports.push((name.unwrap_or(path[path.len() - 1].clone()), path));
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        let (attributes, name) = match item {
            Item::Mod(_) => return,
            Item::Const(item) => (&item.attrs, Some(&item.ident)),
            Item::Enum(item) => (&item.attrs, Some(&item.ident)),
            Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
            Item::Impl(item) => (&item.attrs, None),
            Item::Macro(item) => (&item.attrs, item.ident.as_ref()),
            Item::Static(item) => (&item.attrs, Some(&item.ident)),
            Item::Struct(item) => (&item.attrs, Some(&item.ident)),
            Item::Trait(item) => (&item.attrs, Some(&item.ident)),
            Item::Type(item) => (&item.attrs, Some(&item.ident)),
            Item::Use(item) => (&item.attrs, None),
            _ => return,
        };
        if !is_for_tests(attributes) {
            self.defined.extend(name.map(ToString::to_string));
            visit::visit_item(self, item);
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.mentions.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
        self.visit_path(&call.path);
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        let is_on_test = attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test");
        attribute.path().is_ident("test") || (attribute.path().is_ident("cfg") && is_on_test)
    })
}

struct Crate(BTreeMap<Path, Module>);

impl Crate {
    /// `items` is `None` for a module with a file of its own, whose text `read` gives.
    fn add(&mut self, path: Path, file: &Path, items: Option<&[Item]>, read: &dyn Fn(&Path) -> String) {
        let Some(items) = items else {
            let syntax = syn::parse_file(&read(&path)).unwrap();
            return self.add(path.clone(), &path, Some(&syntax.items), read);
        };
        let mut module = Module { file: file.clone(), ..Module::default() };
        for item in items {
            match item {
                Item::Mod(child) if !is_for_tests(&child.attrs) => {
                    let inline = child.content.as_ref().map(|(_, items)| &items[..]);
                    self.add([&path[..], &[child.ident.to_string()]].concat(), file, inline, read);
                }
                _ => module.visit_item(item),
            }
        }
        self.0.insert(path, module);
    }

    /// The module that `path` names from within `from`, or else the one that defines its item. `None` in another crate.
    fn resolve(&self, from: &Path, path: &[String], asked: &mut Vec<(Path, String)>) -> Option<Path> {
        let mut place = self.find(from, &path[0], asked)?;
        for name in &path[1..] {
            // What is not found was made by a macro there, or is a part of a type.
            let Some(next) = self.find(&place, name, asked) else { break };
            place = next;
        }
        Some(place)
    }

    /// As `resolve`, for one name. `asked` keeps imports that lead back to themselves from being followed for ever.
    fn find(&self, within: &Path, name: &str, asked: &mut Vec<(Path, String)>) -> Option<Path> {
        let (module, child) = (&self.0[within], [&within[..], &[name.to_owned()]].concat());
        match name {
            "crate" => return Some(Vec::new()),
            "super" => return Some(within[..within.len() - 1].to_vec()),
            _ if self.0.contains_key(&child) => return Some(child),
            _ if name == "self" || module.defined.contains(name) => return Some(within.clone()),
            _ if asked.iter().any(|(place, sought)| place == within && sought == name) => return None,
            _ => asked.push((within.clone(), name.to_owned())),
        }
        let mut globs = module.imports.iter().filter(|(own, _)| own == "*");
        let found = match module.imports.iter().find(|(own, _)| own == name) {
            Some((_, path)) => self.resolve(within, path, asked),
            None => globs.find_map(|(_, path)| self.find(&self.resolve(within, path, asked)?, name, asked)),
        };
        asked.pop();
        found
    }
}

fn uses(read: &dyn Fn(&Path) -> String) -> Uses {
    let (mut all, mut uses) = (Crate(BTreeMap::new()), Uses::new());
    all.add(Vec::new(), &Vec::new(), None, read);
    for (from, module) in &all.0 {
        for path in module.imports.iter().map(|(_, path)| path).chain(&module.mentions) {
            let Some(place) = all.resolve(from, path, &mut Vec::new()) else { continue };
            let (user, used) = (&module.file, &all.0[&place].file);
            // They never part if one is the `mod.rs` of a folder that holds the other.
            if let Some(fork) = user.iter().zip(used).position(|(one, other)| one != other) {
                let case = format!("{} uses {}, of {}", user.join("/"), path.join("::"), used.join("/"));
                uses.entry((user[..=fork].to_vec(), used[..=fork].to_vec())).or_insert(case);
            }
        }
    }
    uses
}

/// The uses that lie on a circle.
fn circular(uses: &Uses) -> Vec<&str> {
    let leads_back = |(user, used): &(Path, Path)| {
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![used]);
        while let Some(next) = waiting.pop() {
            waiting.extend(uses.keys().filter(|(from, to)| from == next && reached.insert(to)).map(|(_, to)| to));
        }
        reached.contains(user)
    };
    uses.iter().filter(|(pair, _)| leads_back(pair)).map(|(_, case)| case.as_str()).collect()
}

/// The uses between top-level modules that go against [`ORDER`].
fn upward(uses: &Uses) -> Vec<&str> {
    let rank = |name: &str| {
        ORDER.split(' ').position(|known| known == name).unwrap_or_else(|| panic!("give `{name}` a place in ORDER"))
    };
    let wrong = uses.iter().filter(|((user, used), _)| user.len() == 1 && rank(&user[0]) < rank(&used[0]));
    wrong.map(|(_, case)| case.as_str()).collect()
}

#[test]
fn the_source_has_no_circle_and_keeps_its_order() {
    let uses = uses(&|module| {
        let stem = if module.is_empty() { "lib".to_owned() } else { module.join("/") };
        let read = |ending| fs::read_to_string(format!("{}/src/{stem}{ending}", env!("CARGO_MANIFEST_DIR")));
        read(".rs").or_else(|_| read("/mod.rs")).unwrap()
    });
    let [circular, upward] = [circular(&uses), upward(&uses)].map(|cases| cases.join("\n"));
    assert!(circular.is_empty() && upward.is_empty(), "on a circle:\n{circular}\n\nagainst the order:\n{upward}");
}

#[test]
fn a_circle_is_found_behind_re_exports_and_a_parent_makes_none() {
    let uses = uses(&|module| {
        String::from(match module.join("/").as_str() {
            "" => "mod state; mod render; pub use render::Frame;",
            "state" => "mod a; mod b; mod c; use a::*; use c::C as Renamed; struct State;",
            "state/a" => "use super::{State, b}; pub struct A;",
            "state/b" => "fn b() { assert!(super::Renamed::new()) }",
            "state/c" => "use crate::{Frame, state::A}; pub struct C;",
            _ => "pub struct Frame; #[test] fn frames() { crate::state::State; }",
        })
    });
    let circle = [
        "state/a uses super::b, of state/b",
        "state/b uses super::Renamed::new, of state/c",
        "state/c uses crate::state::A, of state/a",
    ];
    assert_eq!((circular(&uses), upward(&uses)), (circle.into(), vec!["state/c uses crate::Frame, of render"]));
}
