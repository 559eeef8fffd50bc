"""JSON Web Tokens, against PyJWT."""

import base64
import hashlib
import hmac
import json
import random
import time

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from support.certificates import Authority

PEM, DER = serialization.Encoding.PEM, serialization.Encoding.DER
PAIRS = {"RS256": rsa.generate_private_key(65537, 2048), "ES256": ec.generate_private_key(ec.SECP256R1())}
SHARED = "Zq81-x7Lw-02mK"
CLAIMS = {"sub": "é7", "roles": ["a"], "n": 2**70, "exp": 4102444800}
VERIFY = 'jwt_verify(read_text("token"), read_bytes("key"))'


def private(algorithm, form=serialization.PrivateFormat.PKCS8):
    if algorithm == "HS256":
        return SHARED.encode()
    return PAIRS[algorithm].private_bytes(PEM, form, serialization.NoEncryption())


def public(algorithm, encoding=PEM, form=serialization.PublicFormat.SubjectPublicKeyInfo):
    return (
        SHARED.encode()
        if algorithm == "HS256"
        else PAIRS[algorithm].public_key().public_bytes(encoding, form)
    )


def digits(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def jwk(algorithm, **members):
    if algorithm == "HS256":
        return {"kty": "oct", "k": digits(SHARED.encode()), **members}
    numbers = PAIRS[algorithm].public_key().public_numbers()
    if algorithm == "RS256":
        return {"kty": "RSA", "n": digits(numbers.n.to_bytes(256)), "e": "AQAB", **members}
    x, y = digits(numbers.x.to_bytes(32)), digits(numbers.y.to_bytes(32))
    return {"kty": "EC", "crv": "P-256", "x": x, "y": y, **members}


def by_hand(header, secret):
    """PyJWT will not make these."""
    signed = f"{digits(json.dumps(header).encode())}.{digits(b'{}')}"
    return f"{signed}.{digits(hmac.digest(secret, signed.encode(), hashlib.sha256)) if secret else ''}"


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["HS256", "RS256", "ES256"])
def test_pyjwt_accepts_what_snag_signs(project, algorithm):
    # One signature of ES256 in 128 has a number with a leading zero.
    script = f"""for n in 0..{400 if algorithm == "ES256" else 2} {{
        print(jwt_sign(parse_json(read_text("claims")), "{algorithm}", read_text("key"), #{{ kid: "k1" }})); }}"""
    files = {"claims": json.dumps(CLAIMS), "key": private(algorithm)}
    for token in project.passes(script, files=files):
        assert jwt.decode(token, public(algorithm), algorithms=[algorithm]) == CLAIMS
        assert jwt.get_unverified_header(token) == {"alg": algorithm, "typ": "JWT", "kid": "k1"}


@pytest.mark.parametrize("algorithm", ["HS256", "RS256", "ES256"])
def test_snag_accepts_what_pyjwt_signs(project, algorithm):
    key = PAIRS.get(algorithm, SHARED)
    tokens = [jwt.encode(CLAIMS, key, algorithm, {"kid": "k1"}) for _ in range(100)]
    keys = [{"kty": "OKP"}, jwk("RS256", kid="old"), jwk("RS256", use="enc"), jwk(algorithm, kid="k1")]
    script = """let claims = parse_json(read_text("claims")); let jwks = parse_json(read_text("jwks"));
        for token in read_text("tokens").split(" ") {
            for key in [read_text("public"), read_text("private"), jwks, jwks.keys[-1]] {
                assert_eq(jwt_verify(token, key), claims);
            }
            assert_matches(jwt_decode(token), exactly(#{ header: #{ kid: "k1" }, claims: claims }));
        }"""
    files = {"claims": json.dumps(CLAIMS), "tokens": " ".join(tokens), "jwks": json.dumps({"keys": keys})}
    project.passes(script, files=files | {"public": public(algorithm), "private": private(algorithm)})


PUBLIC_FORMS = {
    "pem": public("RS256"),
    "crlf": b"\r\n" + public("RS256").replace(b"\n", b"\r\n"),
    "pkcs1": public("RS256", form=serialization.PublicFormat.PKCS1),
    "der": public("RS256", DER),
    "base64": base64.b64encode(public("RS256", DER)),
}


@pytest.mark.parametrize("form", PUBLIC_FORMS)
def test_a_public_key_in_any_form_is_never_taken_for_a_secret(project, form):
    key = PUBLIC_FORMS[form]
    project.passes(VERIFY + ";", files={"token": jwt.encode({}, PAIRS["RS256"], "RS256"), "key": key})
    message = project.fails(VERIFY, files={"token": by_hand({"alg": "HS256"}, key)})
    assert "its algorithm is `HS256`, but the key is for RS256" in message


def test_a_certificate_verifies_what_its_key_signed(project):
    Authority(project.dir).issue("a")
    script = 'jwt_verify(jwt_sign(#{ a: 1 }, "ES256", read_text("a.key")), read_text("a.crt"))'
    assert project.passes(f"print({script}.a);") == ["1"]


JWKS_TEXT = json.dumps({"keys": [jwk("RS256")]}).encode()
GOOD = jwt.encode({}, SHARED)
REFUSALS = {
    "none": (by_hand({"alg": "none"}, b""), SHARED, "its algorithm is `none`"),
    "no algorithm": (by_hand({}, SHARED.encode()), SHARED, "names no algorithm"),
    "expired": (jwt.encode({"exp": 1000}, SHARED), SHARED, "it expired at 1970-01-01T00:16:40.000Z"),
    "early": (jwt.encode({"nbf": 4102444800}, SHARED), SHARED, "not valid before 2100-01-01"),
    "text for a time": (jwt.encode({"exp": "soon"}, SHARED), SHARED, "its `exp` is not a number"),
    "other key": (GOOD, "other-1", "signature does not match"),
    "no signature": (GOOD.rpartition(".")[0] + ".", SHARED, "signature does not match"),
    "spare bits": (GOOD[:-1] + chr(ord(GOOD[-1]) + 1), SHARED, "signature does not match"),
    "zeros": (
        by_hand({"alg": "ES256"}, b"") + digits(bytes(64)),
        public("ES256"),
        "signature does not match",
    ),
    "empty key": (GOOD, "", "the key is empty"),
    "jwks as text": (by_hand({"alg": "HS256"}, JWKS_TEXT), JWKS_TEXT, "give it as a map"),
    "broken pem": (GOOD, public("RS256")[:100], "looks like PEM"),
    "extension": (by_hand({"alg": "HS256", "crit": ["x"]}, SHARED.encode()), SHARED, "has `crit`"),
    "two parts": ("a.b", SHARED, "must have three parts"),
    "no object": (f"{digits(b'[]')}.e30.", SHARED, "in its header: it is not a JSON object"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_bad_token_is_refused(project, case):
    token, key, message = REFUSALS[case]
    assert message in project.fails(VERIFY, files={"token": token, "key": key})


def test_a_token_within_its_times_is_accepted(project):
    token = jwt.encode({"nbf": time.time() - 1, "exp": time.time() + 600}, SHARED)
    project.passes(VERIFY + ";", files={"token": token, "key": SHARED})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ([jwk("RS256", kid="other")], "no signing key with its `kid`, `k1`"),
        ([jwk("RS256", alg="PS256")], "the key is for PS256"),
        ([jwk("ES256")], "the key is for ES256"),
        ([{"kty": "RSA", "n": "!"}], "no valid `n` and `e`"),
    ],
)
def test_a_jwks_without_the_right_key_refuses(project, keys, message):
    files = {
        "token": jwt.encode({}, PAIRS["RS256"], "RS256", {"kid": "k1"}),
        "key": json.dumps({"keys": keys}),
    }
    assert message in project.fails(
        'jwt_verify(read_text("token"), parse_json(read_text("key")));', files=files
    )


def test_no_change_to_a_token_is_accepted(project):
    chance = random.Random(1)
    changed = set()
    while len(changed) < 1000:
        at = chance.randrange(len(GOOD))
        changed.add(GOOD[:at] + chance.choice(["", *"Aa0_-.=+é"]) + GOOD[at + chance.randrange(2) :])
    script = (
        f'for token in read_text("tokens").split(" ") {{ assert_throws(|| jwt_verify(token, "{SHARED}")); }}'
    )
    project.passes(script, files={"tokens": " ".join(changed - {GOOD})})


@pytest.mark.parametrize(
    ("algorithm", "key", "message"),
    [
        ("none", SHARED, "HS256, RS256 or ES256"),
        ("RS256", public("RS256"), "RS256 needs a private key in PEM"),
        ("RS256", private("ES256"), "the key is for ES256, not RS256"),
    ],
    ids=range(3),
)
def test_signing_needs_a_key_for_the_algorithm(project, algorithm, key, message):
    assert message in project.fails(f'jwt_sign(#{{}}, "{algorithm}", read_text("key"));', files={"key": key})


@pytest.mark.parametrize("algorithm", ["HS256", "RS256", "ES256"])
def test_the_key_that_signs_is_a_secret(project, algorithm):
    key = private(algorithm, serialization.PrivateFormat.TraditionalOpenSSL)
    script = f'let text = read_text("key"); print(text); jwt_sign(#{{}}, "{algorithm}", text);'
    assert project.passes(script, files={"key": key}) == ["***"]
