from django.urls import include, path

from activities.editor import page

urlpatterns = [
    path("", page.page, name="edit"),
    path("save/", page.save, name="save-draft"),
    path("publish/", page.publish, name="publish-draft"),
    path("form/", include("activities.editor.form.urls")),
    path("flow/", include("activities.editor.flow.urls")),
    path("try/", include("activities.editor.preview.urls")),
    path("media/", include("activities.editor.media.urls")),
]
