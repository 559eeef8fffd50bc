"""A throwaway certificate authority, for tests of TLS."""

import ipaddress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

# No resolver knows the second name, so only a `resolve` setting can reach it.
LOOPBACK_NAMES = ("localhost", "snag.test", "127.0.0.1")


@dataclass(frozen=True)
class Identity:
    """The PEM files of a certificate and its key."""

    certificate: Path
    key: Path


def subject(common_name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, common_name)])


def alternative_name(host: str) -> x509.GeneralName:
    return x509.IPAddress(ipaddress.ip_address(host)) if host[0].isdigit() else x509.DNSName(host)


class Authority:
    """Writes its own certificate, `file`, and those that it issues into a folder."""

    def __init__(self, directory: Path, name: str = "snag-test-ca") -> None:
        self._directory = directory
        self._name = name
        self._key = ec.generate_private_key(ec.SECP256R1())
        self.file = self._sign(name, self._key, x509.BasicConstraints(ca=True, path_length=None)).certificate

    def issue(self, name: str, hosts: tuple[str, ...] = LOOPBACK_NAMES, expired: bool = False) -> Identity:
        """A certificate with the common name `name`, for a server or a client."""
        names = x509.SubjectAlternativeName([alternative_name(host) for host in hosts])
        return self._sign(name, ec.generate_private_key(ec.SECP256R1()), names, expired)

    def _sign(self, name: str, key: Any, extension: x509.ExtensionType, expired: bool = False) -> Identity:
        now = datetime.now(UTC)
        certificate = (
            x509.CertificateBuilder()
            .subject_name(subject(name))
            .issuer_name(subject(self._name))
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - timedelta(days=2))
            .not_valid_after(now + timedelta(days=-1 if expired else 2))
            .add_extension(extension, critical=isinstance(extension, x509.BasicConstraints))
            .sign(self._key, hashes.SHA256())
        )
        pem = serialization.Encoding.PEM
        identity = Identity(self._directory / f"{name}.crt", self._directory / f"{name}.key")
        identity.certificate.write_bytes(certificate.public_bytes(pem))
        identity.key.write_bytes(
            key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )
        return identity
