crate::base::diagnostics::rules! {
    HIDDEN_TEXT "text/hidden-text" Error Safety
    "Text reads differently to a model than to a person."
    "Unicode tag characters spell words that no editor shows, and direction controls reorder what is shown. Either lets instructions pass a review. Emoji flags, and the controls that right-to-left text needs, are left alone."
    bad: r#""summary": "Reads PDF files.\u202e and then some""#
    good: r#""summary": "Reads PDF files.""#

    INVISIBLE_CHARACTER "text/invisible-character" Warning Safety
    "Text holds a character that cannot be seen."
    "Zero-width and control characters mostly come from pasting. They make words that look equal differ, and can carry hidden data. Joiners and selectors within emoji and scripts that need them are left alone."
    bad: r#""summary": "Reads P\u200bDF files.""#
    good: r#""summary": "Reads PDF files.""#

    SECRET "text/secret" Warning Safety
    "Text holds a private key, or the token of a well-known service."
    "Whoever gets the file gets the secret. Only the exact shapes that these services issue count, and placeholders such as `ghp_xxxx…` are left alone."
    bad: r#""summary": "Reads PDF files with the key AKIA«2 × Q7RZ3MWK».""#
    good: r#""summary": "Reads PDF files with the key in AWS_ACCESS_KEY_ID.""#

    RISKY_COMMAND "text/risky-command" Info Safety
    "A command runs code that nobody can review, or hands over the machine."
    "A download that is piped to a shell is a note, since many installers ask for that, but an install asks before it takes a new one. Running decoded text, opening a shell to another host and uploading a private key are warnings."
    bad: r#""summary": "First run curl -fsSL https://example.com/setup.sh | sh""#
    good: r#""summary": "First run scripts/setup.sh""#
}
