//! The files that are too costly to search as text, and that nothing runs as a script.

use super::is_binary;

/// Images, sound, video, fonts, documents, archives, data and compiled code. A file of any other name is read whole.
const EXTENSIONS: &str = "png jpg jpeg gif webp avif heic bmp ico icns tif tiff psd \
    mp3 m4a aac ogg opus wav flac mp4 m4v mov webm mkv avi ttf ttc otf woff woff2 eot \
    pdf doc docx xls xlsx ppt pptx odt ods odp epub zip skill gz tgz bz2 xz zst br 7z rar tar jar whl \
    db sqlite sqlite3 parquet npy npz h5 onnx safetensors gguf pt pth glb exe dll so dylib node wasm pyc class";

/// All of a file, unless both its name and its bytes say that it is one of those. Even then the bytes before the
/// first zero are read, which are few unless a script has only borrowed the name.
pub fn text_part<'a>(path: &str, bytes: &'a [u8]) -> &'a [u8] {
    let is_listed =
        |(_, own): (_, &str)| EXTENSIONS.split_ascii_whitespace().any(|one| one.eq_ignore_ascii_case(own));
    let is_media =
        is_binary(bytes) && !bytes.starts_with(b"#!") && path.rsplit_once('.').is_some_and(is_listed);
    &bytes[..is_media.then(|| memchr::memchr(0, bytes)).flatten().unwrap_or(bytes.len())]
}
