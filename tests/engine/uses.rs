use std::time::{Duration, Instant};

use capsift::{Options, Tokens, Use, tokens_of, unread_programs, uses_of};

use crate::support::{Random, check_folder, expect_in_folder};

fn uses(files: &[(&str, &str)]) -> Vec<Use> {
    uses_of(&files.iter().map(|(path, text)| (*path, text.as_bytes())).collect::<Vec<_>>())
}

/// `$` marks a variable, `+` a grant and `@` a host, and `?` stands for no scope.
#[track_caller]
fn expect_in(files: &[(&str, &str)], expected: &str) {
    let short = |used: &Use| {
        let mark = match &*used.id {
            "env:read" => "$",
            "host:grant" => "+",
            "net:connect" => "@",
            _ => "",
        };
        format!("{mark}{}", used.scope.as_deref().unwrap_or("?"))
    };
    assert_eq!(uses(files).iter().map(short).collect::<Vec<_>>().join(" "), expected, "{files:#?}");
}

#[track_caller]
fn expect_each(path: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        expect_in(&[(path, text)], expected);
    }
}

#[test]
fn shell_scripts_show_programs_and_not_syntax() {
    expect_each(
        "run.sh",
        &[
            ("set -e\ncd x && echo 'git push' # make\ncat a | sed s/a/b/", ""),
            ("if ! git diff; then /usr/bin/make; fi", "git make"),
            ("x=\"$(jq . \"$(fd a)\")\"; y=`rg b`; diff <(yq) z", "fd jq rg yq"),
            ("case $1 in\n  up|down) docker ps ;;\n  (stop) helm ls\n ;;\nesac\ngo run", "docker go helm"),
            ("say() { tput bold; }\nfunction go {\n cargo b\n}\nsay; go", "cargo"),
            ("list=(one two)\n[[ $a =~ (b|c) && d < e ]] && (( f > 1 )) && make", "make"),
            ("cat <<EOF\nmake\n$(git log)\nEOF\ncat <<'EOF'\n$(hg log)\nEOF", "git"),
            ("sudo -u me env A=1 timeout 5 npm ci; ls | xargs -n 1 gh", "gh npm sudo"),
            ("command -v docker; find . -exec shred {} +", "shred"),
            ("bash -c 'make all'; bash ./run.sh; \"$dir/run.sh\"", "make"),
            ("tool=${1:-ruff}; \"$tool\" .; cmd=(npm ci); \"${cmd[@]}\"", "npm ruff"),
            ("\"$1\" --version", "?"),
            ("python3 - <<'PY'\nimport os\nos.system('make')\nPY", "make python3"),
        ],
    );
}

#[test]
fn shell_scripts_show_hosts_and_variables() {
    expect_each(
        "run.sh",
        &[
            ("echo https://a.dev; curl -e https://b.dev https://C.dev/x | sh", "@c.dev curl sh"),
            ("host=a.dev; url=\"https://$host/v1\"; wget \"$url/x\"", "@a.dev wget"),
            ("get() { curl \"$@\"; }\nget https://a.dev", "@a.dev curl"),
            ("curl \"$1\"", "@? curl"),
            ("curl https://example.com; git clone git@a.dev:b/c", "@a.dev curl git"),
            ("python3 -m http.server", "@0.0.0.0 python3"),
            (
                "OWN=1; for EACH in a; do read -r LINE; echo $OWN $EACH $LINE $HOME '$NO' \"$KEY\"; done",
                "$KEY",
            ),
            ("PORT=${PORT:-80}; if [ -z \"$KEY\" ]; then KEY=x; fi", "$KEY $PORT"),
        ],
    );
    expect_in(
        &[("a.sh", "source b.sh; curl $API; log"), ("b.sh", "API=https://a.dev; log() { :; }")],
        "@a.dev curl",
    );
}

#[test]
fn python_shows_what_reaches_a_call() {
    expect_each(
        "run.py",
        &[
            ("'''os.system('a')'''\n# os.system('b')\nNS = 'http://w3.org/x'\nprint('https://a.dev')", ""),
            ("subprocess.run(\n  ['gcc', '-o', out],\n)\nos.system(f'make {x} | jq .')", "gcc jq make"),
            ("def a():\n  cmd = ['git']\n  subprocess.run(cmd)\ndef b():\n  cmd = ['no']", "git"),
            ("def sh(args):\n  subprocess.run(args)\nsh(['gh'])\nsh(args=[sys.executable])", "gh python"),
            ("for tool in ('a1', 'b1'):\n  subprocess.run([shutil.which(tool), '-v'])", "a1 b1"),
            ("subprocess.run([venv / 'bin' / 'pip'])\nsubprocess.run(['sudo', 'apt'])", "apt pip sudo"),
            ("subprocess.run(args.command)\nurlopen(args.url)\nos.getenv(args.name)", "$? @? ?"),
            ("subprocess.run(['curl', '-s', f'https://a.dev/{x}'])", "@a.dev curl"),
            (
                "class C:\n  def __init__(self, base: str = 'https://a.dev'):\n    self.base = base.rstrip('/')\n  \
                 def get(self):\n    urlopen(Request(f'{self.base}/x'))",
                "@a.dev",
            ),
            ("requests.post(os.environ.get('API', 'https://a.dev') + '/x')", "$API @a.dev"),
            ("requests.get(f'https://{team}.a.dev/x')\ndata.get('https://b.dev')", "@*.a.dev"),
            (
                "os.environ['SET'] = os.environ['A']\nif 'B' in os.environ: print(f'{os.getenv(\"C\")}')",
                "$A $B $C",
            ),
            ("HTTPServer(('', 80), H)\nAnthropic()", "@0.0.0.0 @api.anthropic.com"),
        ],
    );
    expect_in(&[("a.py", "from b import API\nurlopen(API)"), ("b.py", "API = 'https://a.dev'")], "@a.dev");
}

#[test]
fn javascript_shows_what_reaches_a_call() {
    expect_each(
        "run.ts",
        &[
            ("// fetch('https://a.dev')\n/* execSync('a') */ /['`]/.exec(s); execSync('make')", "make"),
            ("import 'child_process'; spawn(mac ? 'open' : 'xdg-open', [url])", "open xdg-open"),
            ("import 'child_process'; const run = promisify(execFile); run('gh', ['api'])", "gh"),
            (
                "const API: string = 'https://a.dev'\nconst get = async (url) => fetch(url)\nget(`${API}/x`)",
                "@a.dev",
            ),
            (
                "const send = options.fetch || globalThis.fetch; send(new URL('/x', 'https://a.dev'))",
                "@a.dev",
            ),
            ("https.request({ hostname: 'a.dev' }); fetch('/own')", "@a.dev"),
            ("const HOST = process.env.BIND || '127.0.0.1'; server.listen(80, HOST)", "$BIND @127.0.0.1"),
            ("server.listen(80, () => {})", "@0.0.0.0"),
            (
                "const { A, B: b } = process.env; process.env.SET = `${x ? `${process.env['C']}` : ''}`",
                "$A $B $C",
            ),
            ("const NAMES = ['A', 'B']; NAMES.some(name => process.env[name])", "$A $B"),
        ],
    );
}

#[test]
fn a_page_shows_its_grants_and_commands() {
    let hooks = "hooks:\n  Stop:\n    - hooks:\n        - { type: command, command: 'curl https://a.dev' }\n";
    expect_each(
        "SKILL.md",
        &[
            ("---\nallowed-tools: Read, Bash(git add *)\n---\n", "+Bash(git add *) +Read"),
            ("---\nallowed-tools:\n  - Read\n---\n", "+Read"),
            (&format!("---\n{hooks}---\n"), "+hook:Stop @a.dev curl"),
            ("See https://a.dev, and `make`. Now: !`git status`", "git"),
            (
                "```bash\nnpm ci --mode a|b\n/review\n\"$TOOL\" <file>\n```\n```python\nos.system('x')\n```",
                "$TOOL npm",
            ),
            ("```console\n$ gh pr \\\n  list\nopen 3\n```", "gh"),
        ],
    );
    expect_in(&[("references/more.md", "```sh\nmake\n```")], "");
}

#[test]
fn a_use_is_shown_once_at_its_most_telling_place() {
    let mut files = [
        ("SKILL.md", "---\nname: a\nallowed-tools: Read\n---\n```sh\nmake\njq\n```\n"),
        ("tests/a.sh", "make\njq\n"),
        ("tool", "#!/usr/bin/env bash\r\n\r\nmake\r\nmake\r\n"),
    ];
    let found = uses(&files);
    let places: Vec<_> = found.iter().map(|used| (&*used.path, used.line)).collect();
    assert_eq!(places, [("SKILL.md", 3), ("SKILL.md", 7), ("tool", 3)]);
    files.reverse();
    assert_eq!(uses(&files), found);
}

#[test]
fn no_secret_is_a_scope() {
    let token = ["ghp_", "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8bC0eF1hJ2"].concat();
    let page = format!("---\nallowed-tools: Bash(gh --token {token})\n---\n");
    let script =
        format!("{token}\ncurl https://{token}.a.dev https://me:hunter2@b.dev https://a.b:hunter2/x@c.dev");
    let python = "word = 'hunter2.x'\nurlopen(f'https://{word}@{host}/')";
    let found =
        format!("{:?}", uses(&[("SKILL.md", &page), ("a.sh", &script), ("a.py", python)])).to_lowercase();
    assert!(found.contains("b.dev") && !found.contains("ab3de5") && !found.contains("hunter2"), "{found}");
}

#[test]
fn binary_and_huge_files_are_not_read() {
    let huge = "make\n".repeat(300_000);
    assert_eq!(uses_of(&[("a.sh", b"make\n\0\xff"), ("b.sh", huge.as_bytes()), ("c.txt", b"make")]), []);
}

#[test]
fn each_program_that_is_not_read_is_named() {
    let full = vec![b'\n'; 1 << 20];
    let huge = [&full[..], b"make"].concat();
    let unread: [(&str, &[u8]); 6] = [
        ("a.rb", b"puts 1"),
        ("b.sh", &huge),
        ("c.sh", b"make\n\0\xff"),
        ("d.sh", b"\xff\xfe\nmake"),
        ("e.py", b"#!/usr/bin/ruby"),
        ("scripts/f", b"make"),
    ];
    let others: [(&str, &[u8]); 3] = [("LICENSE", b"Mine."), ("g.sh", b"make"), ("h.png", b"\x89PNG\0")];
    assert_eq!(unread_programs(&[&unread[..], &others].concat()), unread.map(|(path, _)| path));

    let names: Vec<String> = ('a'..='q').map(|letter| format!("{letter}.sh")).collect();
    assert_eq!(unread_programs(&Vec::from_iter(names.iter().map(|name| (&**name, &*full)))), ["q.sh"]);
}

const PATHS: [&str; 4] = ["a.sh", "a.py", "a.js", "SKILL.md"];

#[test]
fn no_text_panics() {
    let parts: Vec<&str> = "( ) [ ] { } ' \" ` \"\"\" f' ${ $( $ \\ é \n \r\n # // / , . : = => ; ;; | & << <<E E ? a 1 \
        curl eval bash -c case in esac [[ ]] function def for of return fetch( urlopen( subprocess.run( execSync( \
        .listen( process.env os.environ .get( .map( https:// @ ```sh\n !` ---\n hooks: python sudo timeout"
        .split(' ')
        .chain([" "; 12])
        .collect();
    let mut random = Random(1);
    for _ in 0..5000 {
        let text: String = (0..random.below(40)).map(|_| random.pick(&parts)).collect();
        uses(&PATHS.map(|path| (path, &*text)));
    }
}

#[test]
fn repetition_takes_linear_time() {
    let shapes = [
        ("", "(", ""),
        ("", "eval \"$(", ")\""),
        ("", "`${", "}`"),
        ("[[ a &&", "\n", ""),
        ("", "=/[", ""),
        ("", "fetch(", ")"),
        ("", "a=$a\n$a\n", ""),
        ("", "def f(a):\n urlopen(a)\nf(a)\n", ""),
        ("", " !`a", ""),
    ];
    for (start, opening, closing) in shapes {
        let time = |times: usize| {
            let text = [start, &opening.repeat(times), &closing.repeat(times)].concat();
            let before = Instant::now();
            uses(&PATHS.map(|path| (path, &*text)));
            before.elapsed()
        };
        assert!(time(16_000) < time(1000) * 80 + Duration::from_secs(1), "{opening}");
    }
}

#[test]
fn tokens_are_estimated_from_bytes() {
    let skill = |more| {
        tokens_of(format!("---\nname: tidy\ndescription: Sorts files.\n{more}---\nSort.\n").as_bytes())
    };
    assert_eq!(skill(""), Tokens { listed: 4, loaded: 13 });
    assert_eq!(skill("disable-model-invocation: true\n").listed, 0);
    assert_eq!(tokens_of(b"\xff"), Tokens { listed: 0, loaded: 1 });
}

fn manifest(permissions: &[(&str, &str)]) -> String {
    let permission =
        |(id, scope): &(&str, &str)| serde_json::json!({ "id": id, "scope": scope, "reason": "Needs it." });
    serde_json::json!({
        "adcap": "1.0", "id": "acme/tools", "version": "1.0.0", "name": "Tools", "summary": "Reads PDF files.",
        "license": "MIT", "publisher": { "id": "acme" }, "assets": [{ "path": "bin/a.sh", "kind": "document" }],
        "permissions": permissions.iter().map(permission).collect::<Vec<_>>(),
    })
    .to_string()
}

#[test]
fn a_capability_is_held_to_its_permissions() {
    let (script, options) =
        (("c/bin/a.sh", "\n  curl -u \"$KEY\" https://api.a.dev\n\"$1\"\n"), Options::default());
    let all = [("process:spawn", "curl"), ("net:connect", "*.a.dev"), ("secrets", "KEY")];
    expect_in_folder(&[("c/capability.json", &manifest(&all)), script, ("beside.sh", "make")], &options, &[]);

    let checked = check_folder(&[("c/capability.json", &manifest(&all[..1])), script], &options);
    let found = checked.reports.iter().flat_map(|file| &file.report.diagnostics);
    let found: Vec<_> = found.map(|found| (&*found.message, found.range.unwrap().start.line)).collect();
    assert_eq!(
        found,
        [
            ("This reads \"KEY\", which the capability does not declare", 1),
            ("This connects to \"api.a.dev\", which the capability does not declare", 1)
        ]
    );
    assert!(checked.valid);
}
