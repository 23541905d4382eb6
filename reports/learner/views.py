from django.http import Http404, HttpRequest, HttpResponse


def my_course(request: HttpRequest, **ids: int) -> HttpResponse:
    raise Http404


my_skill = student_course = student_skill = certificate = my_course
