"""An agency's books: clients sign contracts, under which work is logged, invoiced and paid."""

from django.conf import settings
from django.db import models


class Client(models.Model):
    name = models.CharField(max_length=100)
    city = models.CharField(max_length=50)
    country = models.CharField(max_length=2)
    billing_email = models.EmailField()
    # Real APIs return fields like this one by accident. Porthole masks it.
    portal_api_key = models.CharField(max_length=40)
    is_active = models.BooleanField(default=True)


class Contract(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        ACTIVE = "active"
        ENDED = "ended"

    client = models.ForeignKey(Client, models.PROTECT)
    name = models.CharField(max_length=100)
    status = models.CharField(max_length=10, choices=Status)
    starts_on = models.DateField()
    ends_on = models.DateField(null=True)
    hourly_rate = models.DecimalField(max_digits=6, decimal_places=2)
    monthly_hours = models.PositiveIntegerField()


class Project(models.Model):
    class Status(models.TextChoices):
        PLANNED = "planned"
        RUNNING = "running"
        DELIVERED = "delivered"

    contract = models.ForeignKey(Contract, models.PROTECT)
    name = models.CharField(max_length=100)
    status = models.CharField(max_length=10, choices=Status)


class Task(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        BLOCKED = "blocked"
        DONE = "done"

    project = models.ForeignKey(Project, models.PROTECT)
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    name = models.CharField(max_length=100)
    status = models.CharField(max_length=10, choices=Status)
    due_on = models.DateField()


class TimeEntry(models.Model):
    task = models.ForeignKey(Task, models.PROTECT)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    worked_on = models.DateField()
    hours = models.DecimalField(max_digits=4, decimal_places=2)
    billable = models.BooleanField(default=True)


class Invoice(models.Model):
    class Status(models.TextChoices):
        SENT = "sent"
        OVERDUE = "overdue"
        PAID = "paid"

    contract = models.ForeignKey(Contract, models.PROTECT)
    number = models.CharField(max_length=20, unique=True)
    status = models.CharField(max_length=10, choices=Status)
    issued_on = models.DateField()
    due_on = models.DateField()
    total = models.DecimalField(max_digits=10, decimal_places=2)


class Payment(models.Model):
    class Method(models.TextChoices):
        TRANSFER = "transfer"
        CARD = "card"

    invoice = models.ForeignKey(Invoice, models.PROTECT)
    method = models.CharField(max_length=10, choices=Method)
    received_on = models.DateField()
    amount = models.DecimalField(max_digits=10, decimal_places=2)
