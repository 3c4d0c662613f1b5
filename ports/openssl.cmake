# OpenSSL, by its own build, because that generates much of its source. Only what DTLS and tickets need is left in.
include(ExternalProject)
include(ProcessorCount)
ProcessorCount(cores)

tickhall_fetch(openssl from)
set(built ${CMAKE_CURRENT_BINARY_DIR}/openssl)
set(left_out apps argon2 aria asm async autoload-config bf blake2 camellia cast cmac cmp cms comp ct des dh docs dsa dso
    ec2m engine http idea legacy md4 mdc2 ml-dsa ml-kem module ocb ocsp psk quic rc2 rc4 rmd160 scrypt seed shared
    siphash siv slh-dsa sm2 sm3 sm4 srp tests ts ui-console whirlpool winstore)
list(TRANSFORM left_out PREPEND no-)
ExternalProject_Add(openssl
  SOURCE_DIR ${from}
  BINARY_DIR ${built}
  CONFIGURE_COMMAND perl ${from}/Configure mingw64 ${left_out} "CC=${CMAKE_C_COMPILER_LAUNCHER} ${CMAKE_C_COMPILER}"
                    AR=${CMAKE_AR} RANLIB=${CMAKE_RANLIB} RC=${CMAKE_RC_COMPILER} CFLAGS=-O1
  BUILD_COMMAND make -s -j${cores} build_libs
  INSTALL_COMMAND "")

set(installed $<INSTALL_PREFIX>/lib/tickhall-ports)
port(OpenSSL::SSL FROM ${from} HEADERS include/openssl ${built}/include/openssl LICENCE LICENSE.txt
     LINK $<INSTALL_INTERFACE:${installed}/libssl.a> $<INSTALL_INTERFACE:${installed}/libcrypto.a> crypt32 ws2_32)
install(FILES ${built}/libssl.a ${built}/libcrypto.a DESTINATION lib/tickhall-ports)
