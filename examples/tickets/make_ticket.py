#!/usr/bin/env python3
"""Prints a ticket for a server that runs with --ticket-key. It needs PyJWT and cryptography.

    openssl genpkey -algorithm ed25519 -out private.pem
    openssl pkey -in private.pem -pubout -out public.pem
    tickhall-server --ticket-key public.pem
    tickhall-client localhost --ticket "$(python3 make_ticket.py private.pem account-42)"
"""
import argparse
import pathlib
import time

import jwt


def make_ticket(private_key: str, player: str, room: str, seconds: int) -> str:
    claims = {"sub": player, "room": room, "exp": int(time.time()) + seconds}
    return jwt.encode(claims, private_key, algorithm="EdDSA")


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints a ticket for a Tickhall server.")
    parser.add_argument("key", type=pathlib.Path, help="the private key, in PEM")
    parser.add_argument("player", help="your own id for the player")
    parser.add_argument("--room", default="main")
    parser.add_argument("--seconds", type=int, default=120, help="how long it may be used to join")
    given = parser.parse_args()
    print(make_ticket(given.key.read_text(), given.player, given.room, given.seconds))


if __name__ == "__main__":
    main()
