# The Debian 13 packages that libraries are built from: name, version, kind, SHA-1 and SHA-256.
# Of a source package, the upstream archive is taken. A binary package gives only headers or fonts.
# "security" is a source package from the security updates.
_tickhall_pin(bullet 3.24+dfsg source 90778314ad500a09b993f647c88af74eaa947bb1
              43c1edae2024ba18bb5d7bfd3bb2394b066a79151a29789504a2d8efcdc333d7)
_tickhall_pin(cli11 2.4.1+ds source 3dd024d33bd56a22adb5f7d79e2457756e9852eb
              0b8fbf2398875f15f30a675c7f412123a2aaa38df2863e991de72004fd5f1292)
_tickhall_pin(enet 1.3.18+ds source 286f02d20bd67001b566ab656807227add08046d
              f1ba5f8aaf253cb19b9545031450bf74122f151435998259ca978808e9e4fec3)
_tickhall_pin(fmtlib 10.1.1+ds1 source df27a8b59ddf3dc0643a234da46e4cddc15c5365
              7000f214d2628f04174822f8048c573f1608194408d7931121595a03f1c18a17)
_tickhall_pin(fonts-dejavu-core 2.37-8 binary 475722decc50725f650e326d52dfdd0c66853a6b
              86635b3d25b3655fc11cb3ecc3af59f0bf19643b02b94f2de48bd10253cdba12)
_tickhall_pin(fonts-play 1.002+20150307.1 source cf229d0f3b9ce93a39febda21cf90cb35e5e2bca
              3023e64305ab787cd638f0b70a56a59969c8f8c802b6ab15a4fd246557143ad1)
_tickhall_pin(freetype 2.13.3+dfsg source 66e7e402e4f262f2dbb7577734717c98cfbeb59c
              686ec73cbf6783b245dd068a09ce807b729ac0f8a46dd70f7867923c32fdf4de)
_tickhall_pin(fribidi 1.0.16 source 5ba608506055bd0df5f856cef155f0550f9ff47e
              1b1cde5b235d40479e91be2f0e88a309e3214c8ab470ec8a2744d82a5a9ea05c)
_tickhall_pin(glm 0.9.9.8+ds source 38aeae4cc9edd02eb7a410d54a12651171d70dab
              0e678af38374a9d49dbd19f206bbc31564ddcd91449fe48ea8967a51ab3ccd69)
_tickhall_pin(googletest 1.16.0 source 578667c35c8db30198468d65bd078f9da89e6450
              2f54382b5d13d6cd0be2afc524f1e510d37f8ba78c2d439c5bea64ef37e30d01)
_tickhall_pin(harfbuzz 10.2.0 source 343fd7c83aa490802f0fddb55ccf48983b33efe5
              620e3468faec2ea8685d32c46a58469b850ef63040b3565cde05959825b48227)
_tickhall_pin(libboost1.83-dev 1.83.0-4.2 binary d37305bbead70f077cc984734e0a92edf49b7cc3
              1f11fc6fb2ffe9378a0f0ebc8f2fd9223fb958b4a40bb9381c67a8857d947ca3)
_tickhall_pin(libepoxy 1.5.10 source f86e817b293eb30ca1e26d159de3a5903ee92f54
              a7ced37f4102b745ac86d6a70a9da399cc139ff168ba6b8002b4d8d43c900c15)
_tickhall_pin(libjpeg-turbo 2.1.5 source 3731459f8774035efac9bd0a3b890832484a2681
              254f3642b04e309fee775123133c6464181addc150499561020312ec61c1bf7c)
_tickhall_pin(libogg 1.3.5 source 5a368421a636f7faa4c2f662857cb507dffd7c99
              c4d91be36fc8e54deae7575241e03f4211eb102afb3fc0775fbbc1b740016705)
_tickhall_pin(libpng1.6 1.6.48 source 4a0d9412d92e7052f187ba3287875b0220466306
              b17e99026055727e8cba99160c3a9a7f9af788e9f786daeadded5a42243f1dd0)
_tickhall_pin(libsdl2-ttf 2.24.0+dfsg source f998794a451def698815e2573f937eef0a9772d3
              13cc12b24e28323e1ea257630ae6cc7617e3b34fee7ac70c7a81200b89967bf8)
_tickhall_pin(libsdl2 2.32.4+dfsg source 6149e281f0be0a48f9f45f070d35c26a12e464ae
              d364cded8bf41f3f503014d3fb6473f1a7077ff468da1638dae4a6bec6ef2277)
_tickhall_pin(libsndfile 1.2.2 source 28acc1c19b06c18f38f906d7efef404b2078a19a
              ffe12ef8add3eaca876f04087734e6e8e029350082f3251f565fa9da55b52121)
_tickhall_pin(libsodium 1.0.18 source cd8a76b79aeb077e8d3eea478ea6241972593dfd
              d59323c6b712a1519a5daf710b68f5e7fde57040845ffec53850911f10a5d4f4)
_tickhall_pin(libtinygltf-dev 2.9.5+dfsg-1 binary 472efc29d10a888a75bd0b9563ef9a88d5edc6d7
              f2581f7c5585635273d58286b4637209230daa2ce1e858c3f3556305fe527cd5)
_tickhall_pin(libtomlplusplus-dev 3.4.0+ds-0.2+b1 binary 8b409b8257ee47dadc448fc8d95479d153e19a93
              6ac49497e65099c994a7c40b797c21627f81c9837b769ef08433e9cf41164aa1)
_tickhall_pin(libvorbis 1.3.7 source 2b415495f89b103138a23da5017a2a00837c6c94
              0e982409a9c3fc82ee06e08205b1355e5c6aa4c36bca58146ef399621b0ce5ab)
_tickhall_pin(libzstd 1.5.7+dfsg source 232037627d9d8bd80033e4316bdb62f737c9968f
              0c092ef267edce57ba7f3f2645c861f72eaf5e76273c6c3632869423464b90a5)
_tickhall_pin(nlohmann-json3 3.11.3 source 2074caa675f8097d9b03c0f4976ffc3410170937
              0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406)
_tickhall_pin(openssl 3.5.10 security ac76a8328b88684130bd89ade4ae30e2627fe0ab
              809c73022dfbda5dc7c6c6908cb838d59cbbace61c02f4e6b5cbf0b3c456ca03)
_tickhall_pin(pugixml 1.14 source 6b36b0eb8a11cf644c395e68187742b86d3884a5
              610f98375424b5614754a6f34a491adbddaaec074e9044577d965160ec103d2e)
_tickhall_pin(spdlog 1.15.2+ds source a4bc62632ae44c445416221cae2a8e9331f6edec
              47c34d1efd947b6b81fe514dc772a8fb7c3a781050f7b19c09099575c16f6d5f)
_tickhall_pin(sqlite3 3.46.1 source 0a1dee600409dded148a8595d8f8b7b7c6a3c2a9
              d0cdd2ece271b29e7ce18095745d892517ee26d0f270065b3a25c2e9eb11639c)
_tickhall_pin(xxhash 0.8.3 source 6caf7421bbcb2be76006f31ab514d484a8d8b628
              aae608dfe8213dfd05d909a57718ef82f30722c392344583d3f39050c7f29a80)
_tickhall_pin(zlib 1.3.dfsg+really1.3.1 source 3b19b81105d3436095134a648c521b678905eaac
              60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb)
