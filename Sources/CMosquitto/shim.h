#include <mosquitto.h>
#include <mqtt_protocol.h>

#include "../lazy_library.h"

#define CMOSQUITTO_FUNCTIONS(X) \
    X(mosquitto_connect_bind_v5) X(mosquitto_connect_v5_callback_set) X(mosquitto_destroy) X(mosquitto_disconnect) \
    X(mosquitto_int_option) X(mosquitto_lib_init) X(mosquitto_log_callback_set) X(mosquitto_loop) \
    X(mosquitto_message_callback_set) X(mosquitto_new) X(mosquitto_property_add_int32) \
    X(mosquitto_property_free_all) X(mosquitto_publish_v5) X(mosquitto_publish_v5_callback_set) \
    X(mosquitto_reason_string) X(mosquitto_strerror) X(mosquitto_subscribe) X(mosquitto_subscribe_callback_set) \
    X(mosquitto_threaded_set) X(mosquitto_tls_set) X(mosquitto_username_pw_set) X(mosquitto_want_write)

LAZY_LIBRARY(mqtt_library, "libmosquitto.so.1", CMOSQUITTO_FUNCTIONS)
