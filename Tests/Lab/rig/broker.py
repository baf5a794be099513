"""Mosquitto in a guest, as an office would run it: with TLS and a password."""

import datetime
import ipaddress
import itertools
import signal

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from .laptop import Laptop
from .process import Process
from .waiting import until

USER, PASSWORD_FILE, CA_FILE = "staff", "/run/broker/password", "/run/broker/certificate"
SIGN_IN = f"--user {USER} --password-file {PASSWORD_FILE} --ca-file {CA_FILE}"

# A forwarded port stays taken until its guest ends.
_ports = itertools.count(8883)


def _certificate_and_key() -> tuple[str, str]:
    key = ec.generate_private_key(ec.SECP256R1())
    name, today, day = x509.Name.from_rfc4514_string("CN=lab"), datetime.datetime.now(), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, today - day, today + day)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem).decode(), secret.decode()


class Broker:
    """Make one with `set_up`. It keeps nothing across a restart."""

    def __init__(self, server: Laptop) -> None:
        self._server, self._port = server, next(_ports)
        self._process: Process | None = None
        self.url = f"mqtts://127.0.0.1:{self._port}"

    @classmethod
    async def set_up(cls, server: Laptop, *others: Laptop) -> "Broker":
        """All of them reach it at `url`, with `SIGN_IN`, once it is started."""
        broker, (certificate, key) = cls(server), _certificate_and_key()
        for laptop in (server, *others):
            await laptop.run(f"mkdir -p /run/broker; echo '{certificate}' > {CA_FILE}; echo sesame > {PASSWORD_FILE}")
        await server.run(f"""
            cd /run/broker
            echo '{key}' > key
            rm -f users
            mosquitto_passwd -b -c users {USER} sesame
            printf '%s\\n' 'user root' 'listener {broker._port} 127.0.0.1' 'certfile {CA_FILE}' \\
                "keyfile $PWD/key" "password_file $PWD/users" > conf""")
        for laptop in others:
            laptop.guest.forward(broker._port, server.guest)
        return broker

    async def start(self) -> None:
        process = self._process = self._server.spawn("exec mosquitto -c /run/broker/conf")
        await until("the broker runs", lambda: " running" in process.errors or process.status is not None)
        assert process.status is None, str(process)

    async def kill(self) -> None:
        assert self._process
        await self._process.stop(signal.SIGKILL)
