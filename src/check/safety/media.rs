//! The files that are too costly to search as text. Only the strings in them are searched.

use super::is_binary;

/// Images, sound, video, fonts, documents, archives, data and compiled code. A file of any other name is read whole.
const EXTENSIONS: &str = "png jpg jpeg gif webp avif heic bmp ico icns tif tiff psd \
    mp3 m4a aac ogg opus wav flac mp4 m4v mov webm mkv avi ttf ttc otf woff woff2 eot \
    pdf doc docx xls xlsx ppt pptx odt ods odp epub zip skill gz tgz bz2 xz zst br 7z rar tar jar whl \
    db sqlite sqlite3 parquet npy npz h5 onnx safetensors gguf pt pth glb exe dll so dylib node wasm pyc class";

/// No command or token that the pass knows is shorter, and compressed data seldom has so much text in a row.
const SHORTEST_STRING: usize = 12;

/// What to read as text, and the rest. There is a rest only if both the name and the bytes say that the file is one of
/// those, and it starts at the first zero, which comes early unless a script has only borrowed the name.
pub fn split<'a>(path: &str, bytes: &'a [u8]) -> (&'a [u8], &'a [u8]) {
    let is_listed =
        |(_, own): (_, &str)| EXTENSIONS.split_ascii_whitespace().any(|one| one.eq_ignore_ascii_case(own));
    let is_media =
        is_binary(bytes) && !bytes.starts_with(b"#!") && path.rsplit_once('.').is_some_and(is_listed);
    bytes.split_at(is_media.then(|| memchr::memchr(0, bytes)).flatten().unwrap_or(bytes.len()))
}

/// The runs of ASCII text among other bytes, each on its own lines, as the program `strings` gives them.
pub fn strings(mut bytes: &[u8]) -> String {
    let is_other = |byte: &u8| !matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r');
    let mut text = String::new();
    while let Some(window) = bytes.first_chunk::<SHORTEST_STRING>() {
        // From the window's end, so that most bytes of an image are never looked at.
        let end = window.iter().rposition(is_other).unwrap_or_else(|| {
            let end = bytes.iter().position(is_other).unwrap_or(bytes.len());
            text.extend([str::from_utf8(&bytes[..end]).unwrap_or_default(), "\n"]);
            end
        });
        bytes = bytes.get(end + 1..).unwrap_or_default();
    }
    text
}
