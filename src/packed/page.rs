//! Web pages in one piece. Their modules go in as an import map of data URLs, so no bundler is needed.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Serialize;
use serde_json::{Map, json};

macro_rules! asset {
    ($($path:literal),+) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/web/", $($path),+))
    };
}

/// Each is the name that it is imported by, and its text.
macro_rules! modules {
    ($($own:literal),+ $(; $($library:literal),+)?) => {
        &[
            $((concat!("murmur/", $own, ".js"), asset!($own, ".js")),)+
            $($(($library, concat!(
                "/*\n", asset!("vendor/", $library, ".LICENSE"), "*/\n", asset!("vendor/", $library, ".min.mjs")
            )),)+)?
        ]
    };
}

type Modules = &'static [(&'static str, &'static str)];

const SHARED: Modules = modules![
    "packed",
    "projection",
    "gestures",
    "camera",
    "scenery",
    "solids",
    "raster",
    "fields",
    "specks",
    "shapes",
    "scene",
    "view",
    "page",
    "legend",
    "controls"
];

pub(crate) struct Page {
    /// What comes first in the file.
    head: &'static str,
    body: &'static str,
    /// The first one starts the page.
    modules: Modules,
}

impl Page {
    pub const LIVE: Self = Self {
        head: asset!("head.html"),
        body: asset!("live.html"),
        modules: modules![
            "live", "connection", "graph", "layout", "spacing", "rates";
            "d3-force", "d3-dispatch", "d3-quadtree", "d3-timer"
        ],
    };
    pub const REPLAY: Self = Self {
        head: concat!(asset!("head.html"), asset!("cut-short.html")),
        body: asset!("replay.html"),
        modules: modules!["replay", "chunks"],
    };

    /// The document, whose body is left open for more to follow. It starts as soon as `data` has arrived whole.
    pub fn html(&self, data: &str) -> String {
        let data_url = |text: &str| format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(text.as_bytes()));
        let imports: Map<_, _> =
            SHARED.iter().chain(self.modules).map(|&(name, text)| (name.to_owned(), data_url(text).into())).collect();
        format!(
            "{}<style>\n{}</style>\n{}{}<script type=\"importmap\">{}</script>\n\
             {data}<script type=\"module\" async>import \"{}\";</script>\n",
            self.head,
            asset!("page.css"),
            self.body,
            asset!("controls.html"),
            json!({ "imports": imports }),
            self.modules[0].0,
        )
    }

    /// An element that holds `value` as JSON. With no `<` left in it, no text can end it or start markup.
    pub fn data(id: &str, value: &impl Serialize) -> serde_json::Result<String> {
        let json = serde_json::to_string(value)?.replace('<', "\\u003c");
        Ok(format!("<script type=\"application/json\" id=\"{id}\">{json}</script>\n"))
    }
}
