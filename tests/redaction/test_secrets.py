"""Every secret here is made up, and assembled so that scanners do not take this file for a leak."""

import json
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.core.errors import InputError
from afterwit.redaction import Redactor

RANDOM = "q7Zk2Lm9Xw4Rt8Vb1Nc6Hs3Jd5Fg0PyAe2Ui"
COMMIT = "3f9a1c7e5b2d4f6a8c0e1b3d5f7a9c2e4b6d8f01"
UUID = "123e4567-e89b-12d3-a456-426614174000"
JWT = "eyJ" + "hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjMifQ." + RANDOM
BEGIN, END = (f"-----{edge} RSA PRIVATE KEY-----" for edge in ("BEGIN", "END"))
PEM = f"{BEGIN}\n{RANDOM}+/{RANDOM}\nQUJD==\n{END}"

redact = Redactor()

SECRETS = [
    *(("use {} here", prefix + RANDOM) for prefix in "sk- sk-ant-api03- sk_live_ ghp_ glpat- hf_ AIza".split()),
    ("use {}.", "xoxb-" + "1234567890-" + RANDOM),
    ("id {}", "AKIA" + "Q7ZK2LM9XW4RT8VB"),
    ("jwt {}.", JWT),
    ('"a\\n{}"', "ghp_" + RANDOM),
    ("key:\n{}\nthen restart", PEM),
    ('{{"pem": "{}\\n"}}', PEM.replace("\n", "\\n")),
    ("cut off: {}\nand so on", f"{BEGIN}\n{RANDOM}\n{RANDOM}"),
    ("https://hooks.slack.com/services/{}", "T0001/B0002/" + RANDOM),
    ("export DB_PASSWORD={} && run", "swordfish"),
    ("DB_PASSWORD={}", "my_secret_password_123"),
    ("DB_PASSWORD={}", "Tr0ub4dor&3"),
    ("DB_PASSWORD={}", "aB3(x9$Lq)7z"),
    ("DB_PASSWORD={}", "made-up-password"),
    ("DB_PASSWORD={}", "supersecret"),
    ("PGPASSWORD={} psql", "hunter2"),
    ("DB_PASS={}", "hunter2"),
    ("API_KEY={}", "abc123xyz"),
    ("API_TOKEN={}", "made-up-value"),
    ("GITHUB_TOKEN={}", COMMIT),
    ("STRIPE_KEY={}", RANDOM),
    ("SECRET_KEY_BASE={}", RANDOM),
    ("AWS_SECRET_ACCESS_KEY={}", "wJalr/K7MDENG+bPxRfiCYq7Zk2Lm9Xw4Rt8Vb1N"),
    ("aws_secret_access_key = {}", "/Jalr/K7MDENG+bPxRfiCYq7Zk2Lm9Xw4Rt8Vb1N"),
    ("password={}", "swordfish"),
    ("password: {}", "hunter2"),
    ("password = {}", "hunter2"),
    ("Password: {}", "p@ssword!x"),
    ("**Password:** {}", "hunter2"),
    ("my password is {}.", "Hunter2024"),
    ("密码 password={}，谢谢", "hunter2"),  # noqa: RUF001
    ("login(password='{}')", "swordfish"),
    ('password = "{}"', "correct horse battery staple"),
    ('{{"password": "{}", "user": "ann"}}', 'a\\"b c9'),
    ('{{\\"password\\": \\"{}\\"}}', "swordfish"),
    ('{{"apiKey":"{}"}}', "abcdefgh"),
    ('api_key: str = "{}"', "abc123xyz"),
    ('os.environ["API_KEY"] = "{}"', "abc123xyz"),
    ('password="{}', "hunter2"),
    ("token={}", UUID),
    ("token={}", "abc123def456"),
    ("client_secret: {}", RANDOM),
    ("X-Api-Key: {}", RANDOM),
    ("mysql --password={} db", "swordfish"),
    ("deploy --token {} now", RANDOM),
    ("<password>{}</password>", "swordfish"),
    ("Server=db;Password={};Timeout=5", "swordfish"),
    ("https://example.com/a?access_token={}&page=2", RANDOM),
    ("https://example.com/a?key={}&page=2", RANDOM),
    ("Cookie: sessionid={}; theme=dark", RANDOM),
    ("Authorization: Bearer {}", RANDOM),
    ("Authorization: Bearer {}", "abc123"),
    ("Authorization: Bearer {}", "made-up-bearer-token"),
    ("Authorization: Bearer {}", "abc.def.ghi"),
    ("-H 'authorization: token {}'", COMMIT),
    ("send Bearer {}.", RANDOM),
    ("Authorization: Basic {}", "YW5uOnB3ZA=="),
    ("postgres://ann:{}@db.example.com/app", "swordfish"),
    ("postgres://ann:{}@db.example.com/app", "p@ss:w0rd"),
    ("redis://:{}@localhost:6379", "swordfish"),
    ("https://{}@example.com/repo.git", COMMIT),
    ("curl -s -u ann:{} https://example.com", "swordfish"),
    ("mysqldump -u root -p{} shop", "swordfish"),
    ("sshpass -p '{}' ssh -p 22 host", "swordfish"),
    ("docker login -u ann -p {} registry", "swordfish"),
    ("redis-cli -a {} ping", "swordfish"),
]

HARMLESS = [
    f"Fixed in {COMMIT}, request {UUID}, on 2024-01-15, for $1,234.50",
    f"commit={COMMIT} cache_key={COMMIT} IDEMPOTENCY_KEY={UUID} session_id={UUID}",
    f"next_page_token={RANDOM}",
    f"key: {UUID}",
    "my password is not working",
    "My password is incorrect. The password is case-sensitive.",
    "token: expired",
    "token=expired",
    "Password: required",
    "Forgot password: https://example.com/reset?step=2",
    "password: 8-character minimum",
    "Last password: 2024-01-15",
    "password: 密码不正确",
    "The secret: 3 eggs",
    "Signature: John Smith",
    "boarding pass: AB1234",
    "token: base64-encoded",
    "password = get_password()",
    "password=get_password(user1)",
    "password = passwords[0]",
    "password = self.password",
    "password = input('Password: ').strip() + 'x'",
    "print('password:', pw, 'for', user)",
    "print('password=' + pw + 'x')",
    "access_token=access_token",
    "access_token=user1_token",
    "token=login['access_token']",
    'api_key=os.environ["X"]',
    "API_KEY=os.getenv('X')",
    "API_KEY = settings.OPENAI_API_KEY",
    "apiKey: process.env.API_KEY,",
    "password=spotify_password",
    "password=spotifyPassword",
    "password=password_from_supervisor",
    "login(user=name, password=entered)",
    "login(password=pw1, user=u)",
    "api_key = key_v2",
    "def login(password: str, token: Optional[str] = None)",
    "password: SecretStr",
    "if password == expected:",
    "Bearer <token>",
    "mssql://<username>:<password>@<host>/?charset=utf8",
    "Authorization: Bearer $TOKEN",
    "Authorization: Bearer YOUR_ACCESS_TOKEN",
    "Authorization: Bearer spotify_access_token",
    'headers = {"Authorization": f"Bearer {token}"}',
    "Use Bearer authentication, or basic arithmetic, for bearer bonds",
    "API_KEY=your_api_key_here API_KEY=${API_KEY} API_KEY=sk-... PASSWORD=******** TOKEN=$(cat file)",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "OPENAI_API_KEY=\nMODEL=small",
    "pass the --password option",
    "max_tokens=100000 MAX_TOKEN=100000 eos_token='</s>'",
    '{"token": "running", "password": "Password is required", "api_key": ""}',
    "PWD=/home/ann/app PRIVATE_KEY=~/.ssh/id_rsa credentials=creds2024.json",
    "postgres://user:password@localhost/db postgres://ann:${PW}@db/app",
    "https://example.com:8080/a@b ssh://git@example.com:22/repo http://localhost:3000?mail=a@b.c",
    "sk-learn-compatible-estimators and task-q7Zk2Lm9Xw4Rt8Vb1Nc6Hs3",
    f"Keys start with {BEGIN} and end with {END}",
]


@pytest.mark.parametrize(("template", "secret"), SECRETS)
def test_only_the_secret_is_replaced(template, secret):
    assert redact(template.format(secret)) == template.format("[secret]")


@pytest.mark.parametrize("text", HARMLESS)
def test_prose_code_and_ids_survive(text):
    assert redact(text) == text


def test_a_trace_loses_its_credentials_and_keeps_its_commit():
    def trace(variable, bearer, password):
        return {
            "task": f"Deploy {COMMIT}",
            "steps": [
                f"export SERVICE_TOKEN={variable}",
                {"headers": {"Authorization": f"Bearer {bearer}"}},
                f"psql postgres://app:{password}@db.example.com/app",
            ],
        }

    leaky, clean = trace("k9x2mq7v", RANDOM, "swordfish"), trace(*["[secret]"] * 3)
    assert redact.deep(leaky) == clean
    assert json.loads(redact(json.dumps(leaky))) == clean


def test_nested_values_are_judged_by_their_key():
    kept = {"token": "expired", "max_tokens": 500, "api_key": None, "id": UUID, "secret": True, 3: (1.5,)}
    value = {"user": {"Password": "swordfish", "passcode": 123456}, "apiKey": ["abcdefgh"], **kept}
    before = repr(value)
    hidden = {"user": {"Password": "[secret]", "passcode": "[secret]"}, "apiKey": ["[secret]"], **kept}
    assert redact.deep(value) == hidden
    assert repr(value) == before


def test_keys_that_are_hidden_stay_apart():
    assert redact.deep({f"ghp_{RANDOM}": 1, f"hf_{RANDOM}": 2}) == {"[secret]": 1, "[secret] 2": 2}


def test_a_value_that_contains_itself_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(InputError, match="nested"):
        redact.deep(loop)


def test_known_values_are_replaced_and_short_ones_only_as_words():
    known = Redactor(values=["plain.words+", "cat", "", " ", "secret"])
    assert known("xplain.words+y cat category secret") == "x[secret]y [secret] category [secret]"


@pytest.mark.parametrize(
    "text",
    [
        "password: {}",
        "db:\n  password: {}\n  port: 5432",
        "- DB_PASSWORD: {}  # staging",
        "**Password:** {}\r\n",
        "Log in with user: bob, password: {}",
        '"user: bob\\npassword: {}\\n"',
    ],
)
def test_a_plain_word_is_a_password_where_it_fills_a_field(text):
    assert redact(text.format("swordfish")) == text.format("[secret]")


@pytest.mark.parametrize(
    "text",
    [
        "Password: minimum twelve characters",
        "If they forget their password: escalate",
        "Password: escalate.",
        "password: required",
        "password: hashed",
        "password: mandatory",
        "    password: SecretStr",
        "  password: string;",
        "  password: candidate,",
        "token: swordfish",
    ],
)
def test_prose_and_code_about_passwords_stay(text):
    assert redact(text) == text


def test_a_team_servers_token_is_a_secret():
    assert redact("use ace_user_" + COMMIT + COMMIT[:24]) == "use [secret]"


def test_no_pattern_can_hang_the_process():
    assert Redactor(patterns=["(a+)+$", "\u00fc+"])("\u00e9\u00fc " + "a" * 5_000 + "!").startswith(
        "\u00e9[redacted] aaa"
    )
    with pytest.raises(InputError, match="lookarounds"):
        Redactor(patterns=[r"(?<=id )\d+"])


def test_a_pattern_that_rereads_the_text_for_each_match_is_stopped(monkeypatch):
    monkeypatch.setattr("time.thread_time", count().__next__)
    with pytest.raises(InputError, match="too slow"):
        Redactor(patterns=["a.*b|a"])("a" * 100)


def test_given_patterns_are_replaced():
    assert Redactor(patterns=[r"CUST-\d+", "z*"])("for CUST-42 only") == "for [redacted] only"


@pytest.mark.parametrize("options", [{"patterns": ["("]}, {"values": "one string"}, {"patterns": "abc"}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        Redactor(**options)


PIECES = [
    *"= : \" ' ` [ ] ( ) @ - , . \\ / + password TOKEN api_key secret hunter2 ://ann: [secret]".split(),
    *(" ", "\n", "Bearer ", "a@b.co", "+14155550123", "4111111111111111", RANDOM, f"sk-{RANDOM}", JWT, PEM),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join))
def test_redacting_twice_changes_nothing(text):
    thorough = Redactor(personal=True, values=["secret"], patterns=["red"])
    once = thorough(text)
    assert thorough(once) == once
