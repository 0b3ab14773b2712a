from django.urls import include, path

from apps.friendsourcing.views import answering, carers, channels, family, relatives

relatives_pages = [
    path("", answering.home, name="home"),
    path("another/", answering.another, name="another"),
    path("questions/<uuid:question_id>/", answering.question, name="question"),
    path("answers/<uuid:answer_id>/take-back/", answering.take_back, name="take_back"),
    path("answers/<uuid:answer_id>/thank/", family.thank, name="thank"),
    path("diary/", family.feed, name="feed"),
    path("diary/<uuid:event_id>/comment/", family.comment, name="comment"),
    path("comments/<uuid:comment_id>/remove/", family.comment_remove, name="comment_remove"),
    path("share/", family.offer, name="offer"),
    path("settings/", family.preferences, name="preferences"),
    path("settings/stop/", family.unsubscribe, name="unsubscribe"),
]
carers_pages = [
    path("answers/", carers.answers, name="answers"),
    path("answers/<uuid:answer_id>/", carers.decide, name="decide"),
    path("answers/from/<uuid:person_id>/", carers.identify, name="identify"),
    path("answers/comments/<uuid:comment_id>/", carers.comment_close, name="comment_close"),
    path("relatives/", relatives.relatives, name="relatives"),
    path("relatives/<uuid:person_id>/", relatives.relative, name="relative"),
    path("questions/<uuid:question_id>/post/", relatives.public_post, name="public_post"),
]

app_name = "friendsourcing"
urlpatterns = [
    path("r/<str:token>/", include(relatives_pages)),
    path("p/<uuid:patient_id>/", include(carers_pages)),
    path("admin/channels/", channels.channels, name="channels"),
    path("admin/channels/<slug:channel_name>/", channels.channel, name="channel"),
    path("account/notices/", channels.notices, name="notices"),
    path("hooks/facebook/", channels.webhook, name="webhook"),
]
