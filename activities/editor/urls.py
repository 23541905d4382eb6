from django.urls import include, path

from activities.editor import history, page, reference

urlpatterns = [
    path("", page.page, name="edit"),
    path("save/", page.save, name="save-draft"),
    path("publish/", page.publish, name="publish-draft"),
    path("conflict/", page.conflict, name="draft-conflict"),
    path("help/", reference.field_help, name="field-help"),
    path("history/", history.history, name="history"),
    path("history/<int:number>/restore/", history.restore, name="restore"),
    path("history/<str:name>/download/", history.download, name="download-text"),
    path("form/", include("activities.editor.form.urls")),
    path("flow/", include("activities.editor.flow.urls")),
    path("try/", include("activities.editor.preview.urls")),
    path("media/", include("activities.editor.media.urls")),
]
