"""The gateway: the only public service. It knows who is calling, and passes calls on."""
