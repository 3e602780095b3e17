from django.urls import include, path

from reviews.views import audit, bulk, decisions, files, insights, queue

in_project = [
    path("queue/", queue.project_queue, name="queue"),
    path("chunks/<int:pk>/", queue.chunk, name="chunk"),
    path("chunks/<int:pk>/history/", queue.history, name="chunk-history"),
    path("chunks/<int:pk>/revisions/<int:number>/", queue.revision, name="revision"),
    path("chunks/<int:pk>/decide/", decisions.decide_in_queue, name="decide"),
    path("chunks/<int:pk>/undo/", decisions.undo_in_queue, name="undo"),
    path("chunks/<int:pk>/erase/", decisions.erase_in_queue, name="chunk-erase"),
    path("chunks/<int:pk>/promote/", decisions.promote_in_queue, name="promote"),
    path("queue/several/", bulk.several, name="several"),
    path("keys/<int:pk>/work/", bulk.key_work, name="key-work"),
    path("documents/", files.files, name="files"),
    path("insights/", insights.charts, name="insights"),
    path("exports/<str:name>", insights.export, name="export"),
    path("audit/", audit.log, name="audit"),
    path("audit/verify/", audit.verification, name="audit-verify"),
]

urlpatterns = [path("queue/", queue.all_queues, name="all-queues"), path("p/<slug:slug>/", include(in_project))]
