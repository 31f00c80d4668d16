function(ochre_embed_shaders target)
endfunction()
