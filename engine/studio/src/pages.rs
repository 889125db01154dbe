//! The pages, embedded from the crate's `pages` folder.
//!
//! The page `NAME` is the shell around `NAME/page.html`, with `NAME/page.css` and `NAME/page.js`.

use axum::{
    Router,
    extract::Path,
    http::header,
    response::{Html, IntoResponse, Redirect},
    routing::get,
};
use include_dir::{Dir, include_dir};

use crate::{
    reply::{Refusal, Result},
    studio::Shared,
};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/pages");

/// The author's pages by name and title, in the order of the navigation. The first is the home page.
const NAVIGATION: &[(&str, &str)] =
    &[("world", "World"), ("write", "Write"), ("studies", "Studies"), ("results", "Results")];

pub fn routes() -> Router<Shared> {
    let home = get(async || Redirect::to(&format!("/{}", NAVIGATION[0].0)));
    NAVIGATION.iter().fold(Router::new().route("/", home), |routes, &(name, title)| {
        routes.route(&format!("/{name}"), get(async move || in_shell(name, title)))
    })
}

/// A page with no navigation, for someone other than the author.
pub fn plain(name: &str, title: &str) -> Html<String> {
    document(name, title, text(&format!("{name}/page.html")))
}

fn in_shell(name: &str, title: &str) -> Html<String> {
    let links = NAVIGATION.iter().map(|&(other, title)| {
        let current = if other == name { " aria-current=\"page\"" } else { "" };
        format!("<a href=\"/{other}\"{current}>{title}</a>")
    });
    let shell = text("shell.html").replace("<!-- links -->", &String::from_iter(links));
    document(name, title, &(shell + text(&format!("{name}/page.html"))))
}

/// Nothing is escaped, so only the program's own text may be passed in.
fn document(name: &str, title: &str, body: &str) -> Html<String> {
    let head = text("document.html").replace("PAGE", name).replace("TITLE", title);
    Html(head.replace("<!-- body -->", body))
}

fn text(path: &str) -> &'static str {
    FILES.get_file(path).and_then(|file| file.contents_utf8()).expect("every page has its files")
}

pub async fn asset(Path(path): Path<String>) -> Result<impl IntoResponse> {
    let kind = match path.rsplit('.').next() {
        Some("js") => Some("text/javascript; charset=utf-8"),
        Some("css") => Some("text/css; charset=utf-8"),
        Some("svg") => Some("image/svg+xml"),
        _ => None,
    };
    let (kind, file) = kind.zip(FILES.get_file(&path)).ok_or_else(|| Refusal::not_found("file"))?;
    Ok(([(header::CONTENT_TYPE, kind)], file.contents()))
}
