crate::diagnostics::rules! {
    HIDDEN_TEXT "text/hidden-text" Error
    "Text reads differently to a model than to a person."
    "Unicode tag characters spell words that no editor shows, and direction controls reorder what is shown. Either lets instructions pass a review. Emoji flags, and the controls that right-to-left text needs, are left alone."
    bad: r#""summary": "Reads PDF files.\u202e and then some""#
    good: r#""summary": "Reads PDF files.""#

    INVISIBLE_CHARACTER "text/invisible-character" Warning
    "Text holds a character that cannot be seen."
    "Zero-width and control characters mostly come from pasting. They make words that look equal differ, and can carry hidden data. Joiners and selectors within emoji and scripts that need them are left alone."
    bad: r#""summary": "Reads P\u200bDF files.""#
    good: r#""summary": "Reads PDF files.""#
}
