"""Credentials go; everything else stays byte for byte."""

import json
import random
from urllib.parse import parse_qsl, urlencode

import pytest

from fictionet.log.mask import MASK, mask_body, mask_headers, mask_text, mask_url


@pytest.mark.parametrize(
    "template",
    [
        "https://s.test/?q=a&api_key=@@&n=1",
        "https://s.test/?key=@@",
        "https://s.test/?api%5Fkey=@@&X-Amz-Signature=@@",
        "https://r.test/https://s.test/?access_token=@@",
        "https://r.test/?url=https%3A%2F%2Fs.test%2F%3Fkey%3D@@%26q%3Da",
        "lgname=me&lgpassword=@@&user[password]=@@",
        '{"query": "a", "apiKey" : "@@", "auth": {"client_secret": "@@"}}',
        '{"api_keys": ["@@"], "cut off": {"token": "@@',
        '{"arguments": "{\\"api_key\\": \\"@@\\"}"}',
        "{'api_key': '@@'}",
        '--b\r\nContent-Disposition: form-data; name="key"\r\nContent-Type: text/plain\r\n\r\n@@\r\n--b--',
        "<login><password>@@</password></login>",
        "fetch https://me:@@@host.test/ for me",
    ],
)
def test_a_credential_is_known_by_its_name(template):
    found = set()
    assert mask_text(template.replace("@@", "hunter22"), found) == template.replace("@@", MASK)
    assert found == {"hunter22"}


def test_a_credential_is_known_by_its_shape():
    assert mask_text("use sk-ant-api03-AbCdEfGh12345678abcd now", set()) == f"use {MASK} now"
    assert mask_text("send Bearer abc.def.123456789", set()) == f"send Bearer {MASK}"


@pytest.mark.parametrize(
    "text",
    [
        "https://s.test/?q=api+key+token&keyword=a&author=b&sort_key=c&pageToken=d&key=e&api_key=",
        '{"query": "what is a \\"password\\"", "max_tokens": 5, "token": null, "passage": "a"}',
        "https://a.test/sk-telecom-buys-a-very-tall-tower/logo@2x.png",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask_text(text, set()) == text


def test_headers():
    secret = [
        "Authorization",
        "X-API-KEY",
        "X-Subscription-Token",
        "Cookie",
        "Set-Cookie",
        "Ocp-Apim-Subscription-Key",
    ]
    plain = (("Sec-WebSocket-Key", "a"), ("Keep-Alive", "a"), ("WWW-Authenticate", "a"))
    assert mask_headers(tuple((name, "x") for name in secret), set()) == tuple(
        (name, MASK) for name in secret
    )
    assert mask_headers(plain, set()) == plain
    assert mask_headers((("Referer", "/?token=x"),), set()) == (("Referer", f"/?token={MASK}"),)


def test_a_url_stays_a_url():
    assert mask_url("https://me:pw@a.test/@x", set()) == "https://a.test/@x"


def test_any_json_or_form_keeps_its_shape_and_its_other_fields():
    chance = random.Random(1)

    def text():
        return "".join(chance.choices("ab1 \"'\\&=%+é\n{}:,<>", k=chance.randint(1, 12)))

    for _ in range(500):
        fields = {"q": text(), "api_key": text(), "n": text(), "password": chance.randint(0, 9999)}
        expected = {**fields, "api_key": MASK, "password": MASK}
        body = json.dumps(fields, ensure_ascii=chance.random() < 0.5, indent=chance.choice([None, 1]))
        assert json.loads(mask_body(body.encode(), set())) == expected
        assert dict(parse_qsl(mask_body(urlencode(fields).encode(), set()).decode())) == expected


def test_binary_bodies_come_back_unchanged():
    body = random.Random(1).randbytes(20_000) + b" key "
    assert mask_body(body, set()) == body
