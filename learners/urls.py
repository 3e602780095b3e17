from django.urls import path

from learners.views import concepts, gradebook, groups, learner, records

urlpatterns = [
    path("", groups.heat_map, name="learners"),
    path("concepts/", concepts.listing, name="concepts"),
    path("concepts/<int:pk>/", concepts.change, name="concept-change"),
    path("gradebook/", gradebook.upload, name="gradebook"),
    path("<int:pk>/", learner.show, name="learner"),
    path("<int:pk>/context/", learner.context, name="learner-context"),
    path("<int:pk>/manage/", learner.manage, name="learner-manage"),
    path("<int:pk>/export/", learner.export, name="learner-export"),
    path("<int:pk>/erase/", learner.erase, name="learner-erase"),
    path("<int:pk>/records/<slug:records>/", records.listing, name="records"),
    path("records/<slug:records>/<int:pk>/", records.correct, name="record"),
    path("records/<slug:records>/<int:pk>/delete/", records.delete, name="record-delete"),
    path("levels/<int:pk>/", records.state_level, name="state-level"),
]
