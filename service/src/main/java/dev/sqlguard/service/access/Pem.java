package dev.sqlguard.service.access;

import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;

/** Reads certificates and keys. A parser's own message is dropped, since it may quote a key. */
final class Pem {
  private Pem() {}

  static List<X509Certificate> certificates(SecretFile file) {
    List<X509Certificate> found = new ArrayList<>();
    try {
      for (Object item : items(file)) {
        if (item instanceof X509CertificateHolder certificate) {
          found.add(new JcaX509CertificateConverter().getCertificate(certificate));
        }
      }
    } catch (CertificateException e) {
      throw file.problem("holds a damaged certificate");
    }
    if (found.isEmpty()) {
      throw file.problem("holds no PEM certificate");
    }
    return found;
  }

  /** The private key of {@code certificate}, in PKCS #8, PKCS #1 or SEC 1. */
  static PrivateKey key(SecretFile file, X509Certificate certificate) {
    try {
      PrivateKey key = new JcaPEMKeyConverter().getPrivateKey(keyInfo(file));
      if (!key.getAlgorithm().equals(certificate.getPublicKey().getAlgorithm())
          || !signsFor(key, certificate)) {
        throw file.problem("is not the key of the first certificate that was given with it");
      }
      return key;
    } catch (IOException | GeneralSecurityException e) {
      throw file.problem("holds no usable RSA or ECDSA key");
    }
  }

  private static PrivateKeyInfo keyInfo(SecretFile file) {
    for (Object item : items(file)) {
      if (item instanceof PrivateKeyInfo key) {
        return key;
      } else if (item instanceof PEMKeyPair pair) {
        return pair.getPrivateKeyInfo();
      } else if (item instanceof PEMEncryptedKeyPair
          || item instanceof PKCS8EncryptedPrivateKeyInfo) {
        throw file.problem("the key is encrypted; decrypt it with `openssl pkey`");
      }
    }
    throw file.problem("holds no PEM private key");
  }

  private static boolean signsFor(PrivateKey key, X509Certificate certificate)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            key.getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA");
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certificate.getPublicKey());
    try {
      return signature.verify(signed);
    } catch (SignatureException e) {
      return false; // The two keys differ in size.
    }
  }

  private static List<Object> items(SecretFile file) {
    List<Object> items = new ArrayList<>();
    try (PEMParser parser = new PEMParser(new StringReader(file.text()))) {
      for (Object item = parser.readObject(); item != null; item = parser.readObject()) {
        items.add(item);
      }
    } catch (IOException | RuntimeException e) {
      throw file.problem("is damaged or incomplete PEM");
    }
    return items;
  }
}
