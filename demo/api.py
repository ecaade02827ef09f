"""The endpoints under /api/. They accept writes, as a real API does; the service user may not make them."""

from collections.abc import Sequence
from typing import Any, Literal

from django.contrib.auth.models import User
from django.db.models import Model, QuerySet
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView
from rest_framework import generics, pagination, permissions, routers, serializers, viewsets

from demo.models import Client, Contract, Invoice, Payment, Project, Task, TimeEntry

ONE_OF = ["exact", "in"]
TEXT = ["exact", "icontains", "istartswith"]
RANGE = ["exact", "gte", "lte"]
MOST_ROWS = 1000


class ModelPermissions(permissions.DjangoModelPermissions):
    """DRF's own class lets every signed-in user read. This one asks for the view permission."""

    perms_map = {
        **permissions.DjangoModelPermissions.perms_map,
        "GET": ["%(app_label)s.view_%(model_name)s"],
        "HEAD": ["%(app_label)s.view_%(model_name)s"],
    }


class PageNumbers(pagination.PageNumberPagination):
    page_size_query_param = "page_size"
    max_page_size = MOST_ROWS


class Offsets(pagination.LimitOffsetPagination):
    max_limit = MOST_ROWS


class Cursors(pagination.CursorPagination):
    page_size_query_param = "page_size"
    max_page_size = MOST_ROWS


def serializer(model: type[Model], fields: Sequence[str] | Literal["__all__"] = "__all__") -> type[Any]:
    meta = type("Meta", (), {"model": model, "fields": fields})
    return type(f"{model.__name__}Serializer", (serializers.ModelSerializer,), {"Meta": meta})


class Endpoint(generics.GenericAPIView[Any]):
    permission_classes = [ModelPermissions]
    pagination_class: type[pagination.BasePagination] = PageNumbers
    ordering = ["id"]


class Clients(Endpoint, viewsets.ModelViewSet[Client]):
    """The companies that are billed."""

    queryset = Client.objects.all()
    serializer_class = serializer(Client)
    filterset_fields = {"id": ONE_OF, "name": TEXT, "city": TEXT, "country": ONE_OF, "is_active": ["exact"]}
    search_fields = ["name", "city"]


class Contracts(Endpoint, viewsets.ModelViewSet[Contract]):
    """Contracts with clients: their term, hourly rate and monthly hours."""

    queryset = Contract.objects.all()
    serializer_class = serializer(Contract)
    filterset_fields = {
        "id": ONE_OF,
        "client": ONE_OF,
        "name": TEXT,
        "status": ONE_OF,
        "starts_on": RANGE,
        "ends_on": [*RANGE, "isnull"],
    }
    search_fields = ["name", "client__name"]


class Projects(Endpoint, viewsets.ModelViewSet[Project]):
    """Projects, each under one contract."""

    queryset = Project.objects.all()
    serializer_class = serializer(Project)
    filterset_fields = {"id": ONE_OF, "contract": ONE_OF, "name": TEXT, "status": ONE_OF}
    search_fields = ["name"]


class Tasks(Endpoint, viewsets.ModelViewSet[Task]):
    """The tasks of projects, with their assignee and due date."""

    queryset = Task.objects.all()
    serializer_class = serializer(Task)
    filterset_fields = {
        "id": ONE_OF,
        "project": ONE_OF,
        "assignee": [*ONE_OF, "isnull"],
        "name": TEXT,
        "status": ONE_OF,
        "due_on": RANGE,
    }
    search_fields = ["name"]


class Invoices(Endpoint, viewsets.ModelViewSet[Invoice]):
    """Monthly invoices, each under one contract."""

    queryset = Invoice.objects.all()
    serializer_class = serializer(Invoice)
    filterset_fields = {
        "id": ONE_OF,
        "contract": ONE_OF,
        "number": TEXT,
        "status": ONE_OF,
        "issued_on": RANGE,
        "total": RANGE,
    }
    search_fields = ["number", "contract__client__name"]


class Payments(Endpoint, viewsets.ModelViewSet[Payment]):
    """Payments received for invoices."""

    queryset = Payment.objects.all()
    serializer_class = serializer(Payment)
    pagination_class = Offsets
    filterset_fields = {"id": ONE_OF, "invoice": ONE_OF, "method": ONE_OF, "received_on": RANGE, "amount": RANGE}
    search_fields = ["invoice__number"]


class Users(Endpoint, viewsets.ReadOnlyModelViewSet[User]):
    """The accounts that tasks are assigned to."""

    queryset = User.objects.all()
    serializer_class = serializer(User, ["id", "username", "email", "is_active", "date_joined"])
    filterset_fields = {"id": ONE_OF, "username": TEXT, "is_active": ["exact"]}
    search_fields = ["username"]


class ContractList(Endpoint, generics.ListAPIView[Any]):
    contract_field: str

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        contract = generics.get_object_or_404(Contract.objects.all(), pk=self.kwargs["contract_pk"])
        return super().filter_queryset(queryset.filter(**{self.contract_field: contract}))


class ContractInvoices(ContractList):
    """The invoices of one contract."""

    contract_field = "contract"
    queryset = Invoices.queryset
    serializer_class = Invoices.serializer_class
    filterset_fields = Invoices.filterset_fields
    search_fields = Invoices.search_fields


class ContractTasks(ContractList):
    """The tasks of all projects of one contract."""

    contract_field = "project__contract"
    queryset = Tasks.queryset
    serializer_class = Tasks.serializer_class
    filterset_fields = Tasks.filterset_fields
    search_fields = Tasks.search_fields


class ContractHours(ContractList):
    """The hours logged on one contract."""

    contract_field = "task__project__contract"
    queryset = TimeEntry.objects.all()
    serializer_class = serializer(TimeEntry)
    pagination_class = Cursors
    filterset_fields = {"id": ONE_OF, "task": ONE_OF, "user": ONE_OF, "worked_on": RANGE, "billable": ["exact"]}
    search_fields = ["task__name"]


router = routers.SimpleRouter()
for viewset in (Clients, Contracts, Projects, Tasks, Invoices, Payments, Users):
    router.register(viewset.__name__.lower(), viewset)

urlpatterns = [
    path("api/", include(router.urls)),
    path("api/contracts/<int:contract_pk>/invoices/", ContractInvoices.as_view()),
    path("api/contracts/<int:contract_pk>/tasks/", ContractTasks.as_view()),
    path("api/contracts/<int:contract_pk>/hours/", ContractHours.as_view()),
    path("api/schema/", SpectacularAPIView.as_view()),
]
