//! Receives the stories to train on, into a folder of their own.

use std::path::Path;

use axum::{
    extract::{Multipart, multipart::MultipartError},
    http::StatusCode,
};
use tokio::{fs::File, io::AsyncWriteExt};

use super::trainer::Order;
use crate::{
    limits,
    reply::{Refusal, Result, at_most},
};

const NAME_CHARACTERS: usize = 50;

pub async fn receive(mut form: Multipart, folder: &Path) -> Result<Order> {
    let mut order = Order { folder: folder.to_owned(), ..Order::default() };
    while let Some(mut field) = form.next_field().await? {
        if let Some(name) = field.file_name() {
            at_most(order.files.len() + 1, limits::UPLOAD_FILES, "files")?;
            let mut name = label(name);
            while folder.join(&name).exists() {
                name = format!("{}-{name}", order.files.len() + 1);
            }
            let mut file = File::create_new(folder.join(&name)).await.map_err(Refusal::fault)?;
            while let Some(chunk) = field.chunk().await? {
                file.write_all(&chunk).await.map_err(Refusal::fault)?;
            }
            file.flush().await.map_err(Refusal::fault)?;
            order.files.push(name);
            continue;
        }
        let name = field.name().unwrap_or_default().to_owned();
        let Some(text) = Some(field.text().await?).filter(|text| !text.is_empty()) else {
            continue;
        };
        match name.as_str() {
            "plugin" => order.plugin = text,
            "options" => order.options = serde_json::from_str(&text).map_err(Refusal::invalid)?,
            "encoding" => order.encoding = Some(text),
            "field" => order.field = Some(text),
            "separator" => order.separator = Some(text),
            _ => return Err(Refusal::invalid(format!("a training has no field `{name}`"))),
        }
    }
    if order.files.is_empty() { Err(Refusal::invalid("no file was sent")) } else { Ok(order) }
}

/// Enough of a name to know a file and its format by, and nothing that leads out of a folder.
fn label(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let end = last.chars().skip(last.chars().count().saturating_sub(NAME_CHARACTERS));
    let plain =
        String::from_iter(end.map(|c| if c.is_alphanumeric() || c == '.' { c } else { '-' }));
    match plain.trim_matches(['.', '-']) {
        "" => "stories".to_owned(),
        label => label.to_owned(),
    }
}

impl From<MultipartError> for Refusal {
    fn from(wrong: MultipartError) -> Self {
        match wrong.status() {
            StatusCode::PAYLOAD_TOO_LARGE => too_large(),
            status => Self::new(status, wrong.body_text()),
        }
    }
}

pub fn too_large() -> Refusal {
    Refusal::too_large(limits::UPLOAD_BYTES >> 20, "MiB of stories; `storyloom train` takes more")
}

#[cfg(test)]
mod tests {
    use super::label;

    #[test]
    fn a_files_name_is_only_a_label() {
        let names = ["Märchen 1.TXT", "../../tales.jsonl.gz", "C:\\a\\b.md", "..", "-", ".hidden"];
        let labels = ["Märchen-1.TXT", "tales.jsonl.gz", "b.md", "stories", "stories", "hidden"];
        assert_eq!(names.map(label), labels);
    }
}
