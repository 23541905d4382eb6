from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from people.access import SignedIn, classes_taught_by, teachers_only
from people.models import AuditEntry

ENTRIES_A_PAGE = 100


@teachers_only
def audit_log(request: SignedIn) -> HttpResponse:
    classes = classes_taught_by(request.user).order_by("name")
    entries = AuditEntry.objects.select_related("actor", "subject", "school_class").order_by("-created", "-pk")
    if not request.user.is_superuser:
        entries = entries.filter(Q(school_class__in=classes) | Q(school_class=None, actor=request.user))
    chosen = None
    if (pk := request.GET.get("class", "")[:18]).isdecimal():
        chosen = get_object_or_404(classes, pk=pk)
        entries = entries.filter(school_class=chosen)
    page = Paginator(entries, ENTRIES_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "site/audit.html", {"page": page, "classes": classes, "chosen": chosen})
