"""Seeded upstream replies."""

import csv
import io
import json
import random
from typing import Any

WORDS = ["anchor", "bollard", "cargo", "diseño", "engine", "freight", "galley", "harbour", "keel", "manifest"]
NON_ASCII_WORDS = ["港湾使用料", "договор", "τιμολόγιο", "فاتورة", "계약서", "⚓🚢"]


def row(number: int) -> dict[str, Any]:
    """About 405 bytes of compact JSON, with every type of value and a few escapes."""
    chance = random.Random(number)
    return {
        "id": number,
        "name": " ".join(chance.sample(WORDS, 3)),
        "state": chance.choice(["open", "signed", "closed"]),
        "owner": {"id": chance.randrange(1000), "name": f"{chance.choice(WORDS).title()} Ltd"},
        "total": f"{chance.randrange(10**7) / 100:.2f}",
        "days": chance.randrange(365),
        "renews": chance.random() < 0.5,
        "signed_at": f"2026-03-{chance.randint(10, 28)}T14:{chance.randint(10, 59)}:00Z",
        "closed_at": None,
        "labels": chance.sample(WORDS, 3),
        "remarks": f'"{chance.choice(WORDS)}"\n' + " ".join(chance.choices(WORDS, k=20)),
    }


def rows(count: int) -> list[dict[str, Any]]:
    return [row(number) for number in range(1, count + 1)]


def page(results: list[dict[str, Any]]) -> dict[str, Any]:
    return {"count": len(results), "next": None, "previous": None, "results": results}


def non_ascii_rows(count: int) -> list[dict[str, Any]]:
    chance = random.Random(count)
    return [{"id": number, "text": " ".join(chance.choices(NON_ASCII_WORDS, k=280))} for number in range(count)]


def number_rows(count: int) -> list[dict[str, Any]]:
    chance = random.Random(count)
    return [
        {"id": number, "values": [round(chance.gauss(0, 1e4), chance.choice([None, 3])) for _ in range(50)]}
        for number in range(count)
    ]


def as_json(value: object, indent: int | None = None) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=indent, separators=None if indent else (",", ":")).encode()


def as_csv(table: list[dict[str, Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(table[0]))
    writer.writeheader()
    writer.writerows(table)
    return text.getvalue().encode()
