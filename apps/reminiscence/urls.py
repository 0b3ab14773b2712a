from django.urls import include, path

from apps.reminiscence.views import care_home, paper, reminders, story, today, together, viewer

app_name = "reminiscence"

screen = [
    path("", viewer.screen_home, name="screen_home"),
    path("start/", viewer.screen_start, name="screen_start"),
    path("session/<uuid:screen_session_id>/", viewer.screen_session, name="screen_session"),
    path("session/<uuid:screen_session_id>/seen/", viewer.screen_seen, name="screen_seen"),
    path("today/", today.screen_today, name="screen_today"),
    path("reminders/", today.screen_phone, name="screen_phone"),
    path("reminders/done/", today.screen_done, name="screen_done"),
    path("reminders/subscribe/", today.screen_subscribe, name="screen_subscribe"),
    path("manifest.json", today.screen_manifest, name="screen_manifest"),
    path("worker.js", today.worker, name="worker"),
]
carer = [
    path("together/", together.together, name="together"),
    path("together/start/", viewer.start, name="start"),
    path("together/note/", together.session_note, name="note"),
    path("together/hand-over/", together.hand_over, name="hand_over"),
    path("together/wake/", together.wake, name="wake"),
    path("together/media/<uuid:media_id>/<slug:size>/", viewer.file, name="file"),
    path("together/<uuid:session_id>/", viewer.session, name="session"),
    path("together/<uuid:session_id>/seen/", viewer.seen, name="seen"),
    path("together/<uuid:session_id>/respond/", viewer.respond, name="respond"),
    path("together/<uuid:session_id>/tell/", viewer.tell, name="tell"),
    path("together/<uuid:session_id>/note/", together.session_note, name="session_note"),
    path("story/", story.story, name="story"),
    path("story/pictures/", story.pictures_add, name="story_pictures"),
    path("story/describe/", story.describe, name="story_describe"),
    path("story/write/", story.memory, name="story_add"),
    path("story/<uuid:event_id>/", story.memory, name="memory"),
    path("story/<uuid:event_id>/leave/", story.memory_leave, name="memory_leave"),
    path("story/songs/", story.song_add, name="song_add"),
    path("story/songs/<uuid:song_id>/remove/", story.song_remove, name="song_remove"),
    path("reminders/", reminders.reminders, name="reminders"),
    path("reminders/new/", reminders.reminder_edit, name="reminder_add"),
    path("reminders/sources/", reminders.sources, name="sources"),
    path("reminders/<uuid:reminder_id>/", reminders.reminder_edit, name="reminder"),
    path("reminders/<uuid:reminder_id>/remove/", reminders.reminder_remove, name="reminder_remove"),
    path("reminders/plan/", care_home.plan_for_one, name="plan"),
    path("reminders/plan/<uuid:group_id>/remove/", care_home.plan_remove, name="plan_remove"),
    path("paper/", paper.paper, name="paper"),
    path("paper/about/", paper.about, name="about"),
    path("paper/missing/", paper.missing, name="missing"),
    path("paper/book.pdf", paper.book_pdf, name="book_pdf"),
    path("paper/newsletter.pdf", paper.newsletter_pdf, name="newsletter_pdf"),
    path("paper/profile.pdf", paper.profile_pdf, name="profile_pdf"),
    path("paper/missing.pdf", paper.missing_pdf, name="missing_pdf"),
    path("memorial/", paper.memorial, name="memorial"),
]
urlpatterns = [
    path("s/", include(screen)),
    path("p/<uuid:patient_id>/", include(carer)),
    path("r/<str:token>/reminder/", reminders.relative_reminder, name="relative_reminder"),
    path("residents/", care_home.rounds, name="care_home"),
    path("residents/plan/", care_home.plan_for_several, name="plan_several"),
    path("residents/plan/<uuid:group_id>/<slug:on>/", care_home.attendance, name="attendance"),
    path("residents/report/", care_home.report, name="report"),
    path("admin/notifications/", reminders.admin_push, name="admin_push"),
]
