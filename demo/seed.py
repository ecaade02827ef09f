"""Made-up rows, the same on every run, and the view-only service user."""

import itertools
import random
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from django.contrib.auth.models import Permission, User
from django.db import transaction
from django.utils.text import slugify
from rest_framework.authtoken.models import Token

from demo.models import Client, Contract, Invoice, Payment, Project, Task, TimeEntry

SERVICE_USER = "porthole"
TODAY = date(2026, 12, 1)
MONTH = timedelta(days=30)

ROLES = ["backend", "frontend", "design", "mobile", "operations", "quality", "support", "data"]
BRANDS = ["Alder", "Basalt", "Cobalt", "Dune", "Estuary", "Fjord", "Granite", "Heron", "Isthmus", "Juniper"]
TRADES = ["Logistics", "Foods", "Energy", "Health", "Textiles", "Insurance", "Robotics", "Travel"]
CITIES = [("Bogotá", "CO"), ("Cali", "CO"), ("Austin", "US"), ("Denver", "US"), ("Zürich", "CH"), ("Kraków", "PL")]
SERVICES = ["Support retainer", "Platform build", "Hosting and care", "Data services", "Design retainer"]
PRODUCTS = ["Customer portal", "Mobile app", "Web shop", "Reporting", "Intranet", "Booking system"]
VERBS = ["Design", "Build", "Test", "Speed up", "Translate", "Document"]
PARTS = ["sign-in", "checkout", "search", "the CSV export", "the dashboard", "notifications"]

dice = random.Random(1)


@transaction.atomic
def seed() -> None:
    joined = datetime(2023, 1, 9, 9, tzinfo=UTC)
    staff = [User.objects.create_user(role, f"{role}@agency.example", date_joined=joined) for role in ROLES]
    for brand, trade in itertools.product(BRANDS, TRADES):
        client = add_client(f"{brand} {trade}")
        for service in dice.sample(SERVICES, dice.randint(1, 2)):
            contract = add_contract(client, service)
            if contract.status != Contract.Status.DRAFT:
                add_work(contract, staff)
                add_invoices(contract)

    reader = User.objects.create_user(SERVICE_USER, date_joined=joined)
    reader.user_permissions.set(Permission.objects.filter(content_type__app_label="demo", codename__startswith="view_"))
    reader.user_permissions.add(Permission.objects.get(codename="view_user"))
    Token.objects.create(user=reader)


def service_token() -> str:
    return str(Token.objects.get(user__username=SERVICE_USER).key)


def add_client(name: str) -> Client:
    city, country = dice.choice(CITIES)
    return Client.objects.create(
        name=name,
        city=city,
        country=country,
        billing_email=f"billing@{slugify(name)}.example",
        portal_api_key=f"demo-{dice.getrandbits(96):024x}",
        is_active=dice.random() < 0.9,
    )


def add_contract(client: Client, service: str) -> Contract:
    status = dice.choices(list(Contract.Status), weights=[1, 12, 5])[0] if client.is_active else Contract.Status.ENDED
    return Contract.objects.create(
        client=client,
        name=f"{service}, {client.name}",
        status=status,
        starts_on=TODAY + MONTH if status == Contract.Status.DRAFT else TODAY - timedelta(dice.randint(240, 900)),
        ends_on=TODAY - timedelta(dice.randint(10, 120)) if status == Contract.Status.ENDED else None,
        hourly_rate=Decimal(dice.randrange(6000, 14000, 250)) / 100,
        monthly_hours=dice.choice([20, 40, 80, 160]),
    )


def add_work(contract: Contract, staff: list[User]) -> None:
    days = ((contract.ends_on or TODAY) - contract.starts_on).days
    for product in dice.sample(PRODUCTS, dice.randint(1, 2)):
        status = Project.Status.DELIVERED if contract.ends_on else dice.choice(list(Project.Status))
        project = Project.objects.create(contract=contract, name=product, status=status)
        for part in dice.sample(PARTS, dice.randint(3, 6)):
            worker = dice.choice(staff)
            task = Task.objects.create(
                project=project,
                assignee=None if status == Project.Status.PLANNED else worker,
                name=f"{dice.choice(VERBS)} {part}",
                status=Task.Status.DONE if status == Project.Status.DELIVERED else dice.choice(list(Task.Status)),
                due_on=contract.starts_on + timedelta(dice.randint(30, days)),
            )
            TimeEntry.objects.bulk_create(
                TimeEntry(
                    task=task,
                    user=worker,
                    worked_on=task.due_on - timedelta(ago),
                    hours=Decimal(dice.randint(2, 32)) / 4,
                    billable=dice.random() < 0.9,
                )
                for ago in range(dice.randint(2, 6) if task.assignee else 0)
            )


def add_invoices(contract: Contract) -> None:
    for month in range(1, ((contract.ends_on or TODAY) - contract.starts_on) // MONTH + 1):
        issued = contract.starts_on + month * MONTH
        unpaid = Invoice.Status.OVERDUE if issued + MONTH < TODAY else Invoice.Status.SENT
        received = issued + timedelta(dice.randint(5, 45))
        invoice = Invoice.objects.create(
            contract=contract,
            number=f"{issued.year}-{contract.pk:03}-{month:02}",
            status=Invoice.Status.PAID if received <= TODAY and dice.random() < 0.96 else unpaid,
            issued_on=issued,
            due_on=issued + MONTH,
            total=contract.hourly_rate * dice.randint(contract.monthly_hours // 2, contract.monthly_hours),
        )
        if invoice.status == Invoice.Status.PAID:
            method = dice.choice(list(Payment.Method))
            Payment.objects.create(invoice=invoice, method=method, received_on=received, amount=invoice.total)
