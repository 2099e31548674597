"""The self-signed certificate for serving a local network.

It vouches for this one server and cannot sign others, so a phone that trusts it risks nothing else.
"""

import datetime
import ipaddress
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from flask import Flask, Response

_LIFETIME = datetime.timedelta(days=800)
"""iOS refuses a certificate that lasts more than 825 days."""
_RENEWAL = datetime.timedelta(days=30)


def certificate_for(address: str, home: Path) -> Path:
    """Return a PEM file of key and certificate, kept so that a phone asks about it only once."""
    path = home / f"lan-{address}.pem"
    now = datetime.datetime.now(datetime.UTC)
    if path.exists() and read_certificate(path).not_valid_after_utc > now + _RENEWAL:
        return path
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"fitmotion at {address}")])
    hosts = [x509.IPAddress(ipaddress.ip_address(each)) for each in {address, "127.0.0.1"}]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - datetime.timedelta(days=1))
        .not_valid_after(now + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName([*hosts, x509.DNSName("localhost")]), False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    path.write_bytes(secret + certificate.public_bytes(pem))
    return path


def offer(app: Flask, path: Path) -> None:
    """Serve the certificate, without its key, for phones that must install it to trust it."""
    public = read_certificate(path).public_bytes(serialization.Encoding.DER)
    app.add_url_rule(
        "/certificate.crt",
        "certificate",
        lambda: Response(public, mimetype="application/x-x509-ca-cert"),
    )


def read_certificate(path: Path) -> x509.Certificate:
    return x509.load_pem_x509_certificate(path.read_bytes())
