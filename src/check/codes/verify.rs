crate::base::diagnostics::rules! {
    NO_FILES "verify/no-files" Error Safety
    "The manifest has no `files`."
    "There is nothing to hold the folder to, so it does not verify."
    bad: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" }
}
"#
    good: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" },
  "files": [{ "path": "notes.txt", "size": 6, "sha256": "66a045b452102c59d840ec097d59d9467e13a3f34f6494e539ffd32c1bb35f18" }]
}

==> notes.txt <==
Hello
"#

    MISSING_FILE "verify/missing-file" Error Safety
    "A listed file is not in the folder."
    "Letter case and Unicode form count."
    bad: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" },
  "files": [{ "path": "notes.txt", "size": 6, "sha256": "66a045b452102c59d840ec097d59d9467e13a3f34f6494e539ffd32c1bb35f18" }]
}
"#
    good: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" },
  "files": [{ "path": "notes.txt", "size": 6, "sha256": "66a045b452102c59d840ec097d59d9467e13a3f34f6494e539ffd32c1bb35f18" }]
}

==> notes.txt <==
Hello
"#

    EXTRA_FILE "verify/extra-file" Error Safety
    "The folder has a file that is not listed."
    "Nobody has vouched for it, and a tool could load it. A `.DS_Store` or a `Thumbs.db` does not count."
    bad: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" },
  "files": [{ "path": "notes.txt", "size": 6, "sha256": "66a045b452102c59d840ec097d59d9467e13a3f34f6494e539ffd32c1bb35f18" }]
}

==> notes.txt <==
Hello

==> sitecustomize.py <==
import os
"#
    good: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" },
  "files": [{ "path": "notes.txt", "size": 6, "sha256": "66a045b452102c59d840ec097d59d9467e13a3f34f6494e539ffd32c1bb35f18" }]
}

==> notes.txt <==
Hello
"#

    CHANGED_FILE "verify/changed-file" Error Safety
    "A file has another size or hash than is listed."
    "If git changed its line ends at checkout, mark it `-text` in .gitattributes."
    bad: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" },
  "files": [{ "path": "notes.txt", "size": 6, "sha256": "66a045b452102c59d840ec097d59d9467e13a3f34f6494e539ffd32c1bb35f18" }]
}

==> notes.txt <==
Hallo
"#
    good: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" },
  "files": [{ "path": "notes.txt", "size": 6, "sha256": "66a045b452102c59d840ec097d59d9467e13a3f34f6494e539ffd32c1bb35f18" }]
}

==> notes.txt <==
Hello
"#

    EXECUTABLE_BIT "verify/executable-bit" Error Safety
    "A file is executable and not listed so, or the other way round."
    "This is not checked where the system has no such bit."
    bad: r#"$ capsift verify --write
$ chmod +x notes.txt
$ capsift verify
==> capability.json <==
"files": []
==> notes.txt <==
Hello"#
    good: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" },
  "files": [{ "path": "notes.txt", "size": 6, "sha256": "66a045b452102c59d840ec097d59d9467e13a3f34f6494e539ffd32c1bb35f18" }]
}

==> notes.txt <==
Hello
"#

    UNVERIFIABLE "verify/unverifiable" Error Safety
    "Something in the folder is not a file that can be read."
    "A link is followed only to a file inside the folder. Devices and pipes are never opened."
    bad: r#"$ ln -s .. above
$ capsift verify
==> capability.json <==
"files": []"#
    good: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" },
  "files": [{ "path": "notes.txt", "size": 6, "sha256": "66a045b452102c59d840ec097d59d9467e13a3f34f6494e539ffd32c1bb35f18" }]
}

==> notes.txt <==
Hello
"#

    REPOSITORY "verify/repository" Warning Style
    "The folder has a `.git`."
    "It is not listed or verified. That is as it should be in an author's checkout, but in a download it could make git run commands."
    bad: r#"$ git init
$ capsift verify
==> capability.json <==
"files": []"#
    good: r#"==> capability.json <==
{
  "adcap": "1.0", "id": "acme/pdf-tools", "version": "1.0.0", "name": "PDF tools",
  "summary": "Reads PDF files.", "license": "MIT", "publisher": { "id": "acme" },
  "files": [{ "path": "notes.txt", "size": 6, "sha256": "66a045b452102c59d840ec097d59d9467e13a3f34f6494e539ffd32c1bb35f18" }]
}

==> notes.txt <==
Hello
"#

    NOT_LOCKED "verify/not-locked" Error Safety
    "The manifest is not the one in the lock."
    "With a lock this is checked first, since whoever swaps the files can swap their list too."
    bad: r#"$ capsift verify --lock lock.json
==> capability.json <==
"files": []
==> lock.json <==
{ "lockVersion": 1, "capabilities": {} }"#
    good: r#""version": "1.0.0""#
}
