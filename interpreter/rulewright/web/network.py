"""Where the server listens, and the secret that other devices need."""

from __future__ import annotations

import contextlib
import ipaddress
import os
import secrets
import socket
import struct
import sys

from rulewright.support.errors import RulewrightError
from rulewright.support.folders import data_folder

LOOPBACK = "127.0.0.1"
# In the order in which a home network is likely to use them.
_HOME_NETWORKS = [ipaddress.ip_network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "bridge", "tun", "utun", "tap", "wg")
_SECRET_BYTES = 18


def interfaces() -> list[tuple[str, str]]:
    """Each interface's name and address, as the system lists them. Nothing is sent anywhere."""
    if sys.platform == "win32":
        try:
            return [("", address) for address in socket.gethostbyname_ex(socket.gethostname())[2]]
        except OSError:
            return []
    import fcntl

    get_address = 0x8915 if sys.platform == "linux" else 0xC0206921
    found = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for _, name in socket.if_nameindex():
            with contextlib.suppress(OSError):  # It has no address.
                reply = fcntl.ioctl(handle, get_address, struct.pack("256s", name.encode()[:15]))
                found.append((name, socket.inet_ntoa(reply[20:24])))
    return found


def lan_address(known: list[tuple[str, str]], wanted: str | None = None) -> str:
    """A public address is used only when it is asked for."""
    addresses = [address for _, address in known if not ipaddress.ip_address(address).is_loopback]
    if wanted is not None:
        if wanted not in addresses:
            others = f"It has {', '.join(addresses)}." if addresses else "It is on no network."
            raise RulewrightError(f"{wanted} is not one of this machine's network addresses. {others}")
        return wanted
    ranked = [
        (name.startswith(_VIRTUAL), rank, address)
        for name, address in known
        for rank, network in enumerate(_HOME_NETWORKS)
        if ipaddress.ip_address(address) in network
    ]
    if not ranked:
        raise RulewrightError(
            "This machine is on no local network. Join the Wi-Fi that the phones use, or give --address."
        )
    return min(ranked)[2]


def kept_secret(afresh: bool = False) -> str:
    """It outlasts the server, so that phones carry on after a restart."""
    path = data_folder() / "lan-secret"
    try:
        kept = path.read_text(encoding="ascii", errors="ignore").strip() if path.is_file() else ""
        if len(kept) >= _SECRET_BYTES and not afresh:
            return kept
        secret = secrets.token_urlsafe(_SECRET_BYTES)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(secret)
    except OSError as error:
        raise RulewrightError(f"Cannot keep the secret in {path}: {error.strerror}.") from None
    return secret


def listening(address: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port))
    except OSError as error:
        reason = str(error.strerror or error).partition(" (while")[0].rstrip(".")
        raise RulewrightError(f"Cannot listen on {address}:{port}: {reason}. Give another --port.") from None
    # Without it, a small reply can wait 40 ms for the last one to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
