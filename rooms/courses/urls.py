from django.urls import path

from rooms.courses import declaring, practising, setting

urlpatterns = [
    path("admin/offer/", setting.offer, name="offer"),
    path("admin/offering/<int:offering_id>/terms/", setting.terms, name="offering-terms"),
    path("courses/<int:offering_id>/skills/<int:skill_id>/level/", declaring.declare, name="declare"),
    path("courses/<int:offering_id>/skills/<int:skill_id>/practise/", practising.practise, name="practise"),
    path("courses/<int:offering_id>/skills/<int:skill_id>/probe/", practising.test_out, name="probe"),
]
