from django.urls import path

from apps.patients.views import screens

app_name = "patients"
urlpatterns = [
    path("sign-in/", screens.screen_pair_view, name="sign_in"),
    path("s/pair/<str:token>/", screens.screen_pair_view, name="screen_pair"),
]
