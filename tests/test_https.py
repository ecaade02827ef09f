"""HTTPS to an upstream whose certificate comes from a company's own CA."""

import ipaddress
import ssl
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from harness import Response, Upstream
from harness.native import catalog_in, command, settings

PEM = serialization.Encoding.PEM


def certificate(name, key, issuer_key, extension):
    now = datetime.now(UTC)
    return (
        x509.CertificateBuilder()
        .subject_name(x509.Name.from_rfc4514_string(f"CN={name}"))
        .issuer_name(x509.Name.from_rfc4514_string("CN=Test CA"))
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(extension, critical=True)
        .sign(issuer_key, hashes.SHA256())
        .public_bytes(PEM)
    )


@pytest.fixture
def secure(tmp_path):
    """The upstream. Its CA is in ca.pem."""
    ca_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    private = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "ca.pem").write_bytes(certificate("Test CA", ca_key, ca_key, x509.BasicConstraints(True, None)))
    (tmp_path / "server.pem").write_bytes(private + certificate("api", key, ca_key, address))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "server.pem")
    with Upstream(tls) as server:
        yield server


def test_an_untrusted_certificate_is_a_clear_tool_error(serve, host, secure):
    error = serve(secure, host=host).call("list_clients").error
    assert error.startswith("Error: ")
    assert "certificate" in error
    assert secure.requests == []


def test_node_can_be_given_the_ca(serve, secure, tmp_path):
    gateway = serve(secure, host="jco", env={"NODE_EXTRA_CA_CERTS": str(tmp_path / "ca.pem")})
    assert gateway.call("list_clients").data == {"ok": True}


def test_serve_trusts_ssl_cert_file(serve, secure, tmp_path):
    gateway = serve(secure, host="native", SSL_CERT_FILE=str(tmp_path / "ca.pem"))
    assert gateway.call("list_clients").data == {"ok": True}


def test_serve_trusts_the_systems_roots(serve, secure, tmp_path):
    """SSL_CERT_DIR tells where they are."""
    gateway = serve(secure, host="native", SSL_CERT_DIR=str(tmp_path))
    assert gateway.call("list_clients").data == {"ok": True}


def test_a_trusted_certificate_for_another_name_is_refused(serve, secure, tmp_path):
    gateway = serve(secure.url.replace("127.0.0.1", "localhost"), host="native", SSL_CERT_FILE=str(tmp_path / "ca.pem"))
    assert "certificate" in gateway.call("list_clients").error
    assert secure.requests == []


def test_ssl_cert_file_in_an_env_file_is_found_beside_it(secure, tmp_path):
    (tmp_path / ".env").write_text("SSL_CERT_FILE=ca.pem")
    assert command("call", catalog_in(tmp_path), "list_rows", **settings(secure)).stdout == '{"ok":true}\n'


@pytest.mark.parametrize("is_among_the_systems", [False, True])
def test_a_description_is_fetched_with_the_roots_of_an_env_file_and_the_systems(secure, tmp_path, is_among_the_systems):
    description = {"openapi": "3.0.0", "paths": {"/rows": {"get": {"operationId": "list_rows"}}}}
    secure.script(lambda request: Response(description if request.path.endswith(".json") else [1]))
    key, folder = ec.generate_private_key(ec.SECP256R1()), tmp_path / "settings"
    folder.mkdir()
    (folder / "other.pem").write_bytes(certificate("Test CA", key, key, x509.BasicConstraints(True, None)))
    (folder / ".env").write_text(f"SSL_CERT_FILE={'other.pem' if is_among_the_systems else '../ca.pem'}")
    system = {"SSL_CERT_DIR": str(tmp_path)} if is_among_the_systems else {}
    call = ["call", f"{secure.url}/openapi.json", "list_rows"]
    assert "certificate" in command(*call, status=1, **settings(secure)).stderr
    assert command(*call, "--env-file", folder / ".env", **settings(secure, **system)).stdout == "[1]\n"


def test_spin_can_be_given_the_ca(serve, secure, tmp_path):
    config = tmp_path / "runtime-config.toml"
    config.write_text(f"""
        [[client_tls]]
        component_ids = ["gateway"]
        hosts = ["127.0.0.1"]
        ca_roots_file = "{tmp_path / "ca.pem"}"
    """)
    gateway = serve(secure, host="spin", flags=["--runtime-config-file", config])
    assert gateway.call("list_clients").data == {"ok": True}
