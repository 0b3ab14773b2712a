from django.urls import path

from apps.patients.views import account, audit, consent, home, screens, sign_in, site, staff

app_name = "patients"
urlpatterns = [
    path("", home.start, name="start"),
    path("everyone/", home.home, name="home"),
    path("health/", home.health, name="health"),
    path("sign-in/", sign_in.sign_in, name="sign_in"),
    path("sign-out/", sign_in.sign_out, name="sign_out"),
    path("welcome/<str:invitation_token>/", sign_in.invitation, name="invitation"),
    path("account/", account.account, name="account"),
    path("account/second-factor/", account.second_factor, name="second_factor"),
    path("account/tokens/<uuid:api_token_id>/revoke/", account.token_revoke, name="token_revoke"),
    path("p/<uuid:patient_id>/consent/", consent.consent_list, name="consent"),
    path("p/<uuid:patient_id>/consent/<slug:purpose>/", consent.consent_edit, name="consent_edit"),
    path("p/<uuid:patient_id>/pause/", consent.pause, name="pause"),
    path("p/<uuid:patient_id>/screens/", screens.screens, name="screens"),
    path("p/<uuid:patient_id>/screens/<uuid:link_id>/unpair/", screens.screen_unpair, name="screen_unpair"),
    path("p/<uuid:patient_id>/data/history/", audit.audit, name="audit"),
    path("s/pair/<str:screen_token>/", screens.screen_pair, name="screen_pair"),
    path("admin/people/", site.admin_patients, name="admin_patients"),
    path("admin/map/", site.admin_map, name="admin_map"),
    path("admin/connect/", site.connect, name="connect"),
    path("admin/carers/", staff.staff, name="admin_staff"),
    path("admin/carers/invite/", staff.staff_invite, name="staff_invite"),
    path("admin/carers/invite/<uuid:person_id>/", staff.relative_promote, name="relative_promote"),
    path("admin/carers/invitations/<uuid:invitation_id>/", staff.staff_invitation, name="staff_invitation"),
    path("admin/carers/<uuid:user_id>/", staff.staff_edit, name="staff_edit"),
]
